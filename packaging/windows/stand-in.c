// Stands in for two other programs in try-in-wine. Given one file, it is a virus scanner; given anything else, the game.

#include <stdio.h>
#include <windows.h>

// Holds a file of the current folder until a save has been trying to replace it for a moment.
static int scan(const char *name) {
    HANDLE file = CreateFileA(name, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        return 1;
    }
    puts("holding");
    fflush(stdout);

    WIN32_FIND_DATAA found;
    while (FindFirstFileA(".ozforge-*.tmp", &found) == INVALID_HANDLE_VALUE) {
        Sleep(10);
    }
    Sleep(700);
    return 0;
}

static int play(void) {
    puts(GetConsoleWindow() ? "the game has a console window" : "the game has no console window");
    return 0;
}

int main(int count, char **arguments) {
    return count == 2 ? scan(arguments[1]) : play();
}
