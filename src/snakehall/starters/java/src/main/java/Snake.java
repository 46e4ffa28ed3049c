import java.util.List;

/** A living snake. Its body begins with its head. Its health is null where there is no hunger. */
record Snake(int id, String name, List<Cell> body, Direction direction, Integer health) {
    Cell head() {
        return body.get(0);
    }
}
