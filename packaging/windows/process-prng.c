// The one function of bcryptprimitives.dll that Rust programs call. Windows has that library, but Debian 12's Wine does not.

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) {
    return RtlGenRandom(bytes, (ULONG)count);
}
