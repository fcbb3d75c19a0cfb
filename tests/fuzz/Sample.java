import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Small classes that between them have each attribute and each kind of constant that javac writes. */
public class Sample implements Supplier<Object> {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD, ElementType.FIELD, ElementType.PARAMETER, ElementType.TYPE_USE,
        ElementType.RECORD_COMPONENT})
    @interface Note {
        String text() default "none";

        Class<?>[] types() default {int.class, Sample.class};

        Size size() default Size.SMALL;
    }

    enum Size { SMALL, LARGE { @Override int area() { return 9; } }; int area() { return ordinal(); } }

    sealed interface Figure permits Square, Group {
        double EPSILON = 1e-9;

        default String title() { return hidden() + this; }

        private String hidden() { return "a "; }

        static Figure unit() { return new Square(1, Size.LARGE); }
    }

    @Note(text = "record")
    record Square(@Note long side, Size size) implements Figure {}

    static final class Group<T extends Figure & Comparable<T>> implements Figure {
        static final String NAME = "group \u00e9\0";
        static final long LIMIT = 1L << 40;
        @Note(size = Size.LARGE)
        final List<@Note Figure> members = new ArrayList<>();

        @Deprecated
        synchronized Group<T> add(@Note(types = {}) Figure... figures) throws IllegalStateException {
            for (Figure figure : figures) {
                members.add(figure);
            }
            return this;
        }

        @Override
        public String toString() { return NAME + members; }
    }

    abstract static class Base implements Cloneable {
        protected static int made = 3;
        protected float weight;
        private Object link;

        Base(float weight) { this.weight = weight; }

        Object link() { return link; }

        void link(Object other) { link = other; }

        abstract long work(int turns);

        native void absent();
    }

    static class Numbers extends Base {
        private final long[] longs = {1, -1, 1L << 40};
        private double ratio = 0.25;
        private byte tiny;

        Numbers(boolean heavy) { super(heavy ? 2.5f : 0); }

        @Override
        long work(int turns) {
            long sum = made++;
            short[][] grid = new short[3][4];
            for (int i = 0; i < turns; i++) {
                sum += longs[i % 3]++ << i ^ (grid[i % 3][i & 3] += (short) (ratio *= -weight));
                sum = ratio > sum ? sum / 3 : sum - (char) tiny--;
                switch (i) {
                    case 0, 1, 2 -> sum >>>= 1;
                    case 4 -> i += 1000;
                    default -> weight %= 7;
                }
            }
            return sum;
        }
    }

    static class Objects extends Base {
        Objects() { super(1); }

        @Override
        long work(int turns) {
            Object[] kept = new Base[2];
            Base last = this;
            for (int i = 0; i < turns; i++) {
                Base next = i % 2 == 0 ? new Numbers(i > 2) : new Objects();
                next.link(last);
                kept[i & 1] = last = next;
                try {
                    synchronized (next) {
                        Trace.churn(((Numbers) last.link()).tiny);
                        kept[0] = i == 3 ? "no Base" : clone();
                    }
                } catch (ClassCastException | ArrayStoreException | CloneNotSupportedException thrown) {
                    last.link(thrown);
                } finally {
                    weight += kept[1] instanceof Numbers ? 1 : 2;
                }
            }
            return switch (last.getClass().getName()) {
                case "Sample$Objects" -> (long) weight;
                default -> kept.length;
            };
        }
    }

    class Inner {
        Object get(int captured) {
            IntFunction<Supplier<Object>> maker = number -> new Supplier<>() {
                @Override
                public Object get() { return number + captured + Sample.this.getClass().getName(); }
            };
            return maker.apply(4).get();
        }
    }

    @Override
    public Object get() {
        Supplier<Figure> unit = Figure::unit;
        assert unit.get().equals(new Square(1, Size.LARGE));
        return List.of(new Group<>().add(unit.get()).title(), unit.get().hashCode() * 0, Size.LARGE.area(),
                new Numbers(true).work(9), new Objects().work(6), new Inner().get(2));
    }
}
