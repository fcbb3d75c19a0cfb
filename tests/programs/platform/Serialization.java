// Object streams round-trip cyclic graphs, records, enums and lambdas, and honour the custom hooks.
import java.io.*;
import java.util.*;
import java.util.function.IntUnaryOperator;

@SuppressWarnings("serial") public class Serialization {
    static class Plain { int fromConstructor = 11; Plain() { System.out.println("  Plain()"); } }

    static class Town extends Plain implements Serializable {
        static final List<String> REGIONS = List.of("north");
        final String name;
        final List<Town> roads = new ArrayList<>();
        transient int visitors = 5, checksum;
        double[] position = {1.5, -0.0};

        Town(String name) { this.name = name; fromConstructor = 99; }
        private void writeObject(ObjectOutputStream out) throws IOException { out.defaultWriteObject(); out.writeInt(name.hashCode()); }
        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException { in.defaultReadObject(); checksum = in.readInt(); }
    }

    record Span(long from, char unit, Thread.State state) implements Serializable {
        Span { System.out.println("  Span(" + from + ")"); }
    }

    public static class Packed implements Externalizable {
        int value;
        public void writeExternal(ObjectOutput out) throws IOException { out.writeByte(value); }
        public void readExternal(ObjectInput in) throws IOException { value = in.readByte(); }
        private Object readResolve() { return "resolved " + value; }
    }

    static byte[] write(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(value); }
        return bytes.toByteArray();
    }

    static Object read(byte[] bytes) throws Exception { return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject(); }

    public static void main(String[] args) throws Exception {
        Town ash = new Town("Ash"), elm = new Town("Elm");
        ash.roads.addAll(List.of(elm, elm));
        elm.roads.add(ash);
        Town copy = (Town) read(write(ash));
        System.out.println(copy.name + " " + copy.fromConstructor + " " + copy.visitors + " " + copy.checksum + " " + Arrays.toString(copy.position));
        System.out.println("shared " + (copy.roads.get(0) == copy.roads.get(1)) + " cycle " + (copy.roads.get(0).roads.get(0) == copy));
        System.out.println("default serial version " + ObjectStreamClass.lookup(Town.class).getSerialVersionUID());
        byte[] span = write(new Span(-1L << 40, 'µ', Thread.State.BLOCKED));
        System.out.println(HexFormat.of().formatHex(span));
        System.out.println(read(span));
        Packed packed = new Packed();
        packed.value = 200;
        System.out.println(read(write(new TreeMap<>(Map.of("packed", packed, "class", int[].class, "bits", BitSet.valueOf(new long[] {37}))))));
        int factor = 6;
        System.out.println("lambda " + ((IntUnaryOperator) read(write((IntUnaryOperator & Serializable) n -> n * factor))).applyAsInt(7));
        try {
            write(List.of(new Plain()));
        } catch (NotSerializableException e) {
            System.out.println(e);
        }
        try {
            read(Arrays.copyOf(span, 30));
        } catch (IOException e) {
            System.out.println(e.getClass().getName());
        }
    }
}
