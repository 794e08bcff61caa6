// Leaves only a depth, as the key light sees it.
void main() {
#ifdef HAS_PICTURE
    if (coverage(wrappedPicture(layers.x - 1, vec4(1.0))) < 0.5) {
        discard;
    }
#endif
}
