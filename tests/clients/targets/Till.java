final class Till {
    int total(int count) {
        return count * 5;
    }
}
