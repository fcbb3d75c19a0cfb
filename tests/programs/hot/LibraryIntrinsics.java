// Digests, ciphers, checksums, large numbers and loops over arrays and strings give the JDK's results for every length
// and offset, in pieces and in place, while another thread keeps the collector moving their arrays.
// flags: -Xmx48m
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class LibraryIntrinsics {
    static final Random RANDOM = new Random(1);
    static final byte[] DATA = bytes(300_000);
    static long hash;
    static volatile Object sink;

    interface Round {
        void run() throws Exception;
    }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** Mostly short, and now and then several of the pieces between which a thread polls. */
    static int length() {
        return RANDOM.nextInt(RANDOM.nextInt(100) == 0 ? 100_000 : RANDOM.nextBoolean() ? 400 : 40);
    }

    static void see(long value) {
        hash = hash * 1_000_003 + value;
    }

    static void see(byte[] bytes) {
        for (byte b : bytes) see(b);
    }

    static void see(CharSequence text) {
        for (int i = 0; i < text.length(); i++) see(text.charAt(i));
    }

    static void check(String name, int rounds, Round round) throws Exception {
        hash = 0;
        for (int i = 0; i < rounds; i++) round.run();
        System.out.println(name + ": " + Long.toHexString(hash));
    }

    static void cipher(String transformation) throws Exception {
        Cipher cipher = Cipher.getInstance(transformation);
        boolean isAes = transformation.startsWith("AES"), isGcm = transformation.contains("GCM");
        SecretKeySpec key = isAes ? new SecretKeySpec(bytes(16 + 8 * RANDOM.nextInt(3)), "AES") : new SecretKeySpec(bytes(8), "DES");
        byte[] iv = bytes(isGcm ? 12 : cipher.getBlockSize());
        if (RANDOM.nextInt(4) == 0) Arrays.fill(iv, 3, iv.length, (byte) -1); // The counter carries.
        int length = length(), start = RANDOM.nextInt(20);
        byte[] text = Arrays.copyOf(DATA, length + 100);
        for (int mode : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
            cipher.init(mode, key, isGcm ? new GCMParameterSpec(128, iv) : transformation.contains("ECB") ? null : new IvParameterSpec(iv));
            if (isGcm) cipher.updateAAD(DATA, 1, iv[0] & 63);
            boolean inPlace = RANDOM.nextBoolean();
            byte[] out = inPlace ? text : new byte[text.length];
            int cut = inPlace ? 0 : RANDOM.nextInt(length + 1), to = RANDOM.nextBoolean() ? start : RANDOM.nextInt(20);
            int done = cipher.update(text, start, cut, out, to);
            length = done + cipher.doFinal(text, start + cut, length - cut, out, to + done);
            see(Arrays.copyOfRange(text = out, start = to, to + length));
        }
    }

    static BigInteger number() {
        int bits = 1 + RANDOM.nextInt(RANDOM.nextInt(20) == 0 ? 20_000 : 1200);
        return RANDOM.nextInt(5) == 0 ? BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE) : new BigInteger(bits, RANDOM);
    }

    static void arrays() {
        byte[] a = Arrays.copyOf(DATA, 1 + length()), b = a.clone();
        b[RANDOM.nextInt(b.length)] ^= (byte) RANDOM.nextInt(3);
        int[] ints = RANDOM.ints(length()).toArray(), others = Arrays.copyOf(ints, ints.length + 1);
        others[RANDOM.nextInt(others.length)] = 1 << 30;
        short[] shorts = new short[length()];
        Arrays.fill(shorts, (short) -a.length);
        for (int value : new int[] {Arrays.mismatch(a, b), Arrays.mismatch(ints, others), Arrays.hashCode(a), Arrays.hashCode(ints),
            Arrays.hashCode(shorts), Arrays.hashCode((byte[]) null)}) see(value);
    }

    static void strings() {
        char[] chars = new char[1 + length()];
        for (int i = 0; i < chars.length; i++) chars[i] = (char) (DATA[i] & 127);
        char odd = "a\u00e9\u0100\u20ac".charAt(RANDOM.nextInt(4));
        chars[RANDOM.nextInt(chars.length)] = odd;
        String text = new String(chars);
        chars[RANDOM.nextInt(chars.length)] ^= (char) RANDOM.nextInt(2);
        int cut = RANDOM.nextInt(chars.length);
        String other = new String(chars, 0, RANDOM.nextBoolean() ? cut : chars.length);
        for (int value : new int[] {text.hashCode(), Arrays.hashCode(chars), text.compareTo(other), other.compareTo(text),
            text.indexOf(odd), text.indexOf(odd, cut)}) see(value);
        see(text.substring(cut).concat("\u20ac"));
        see(new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
        text.getChars(cut, chars.length, chars, 0);
        see(StandardCharsets.US_ASCII.encode(java.nio.CharBuffer.wrap(chars)).array());
    }

    public static void main(String[] args) throws Exception {
        Thread litterer = new Thread(() -> {
            while (true) {
                sink = new byte[400_000];
                java.util.concurrent.locks.LockSupport.parkNanos(500_000);
            }
        });
        litterer.setDaemon(true);
        litterer.start();
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            check(name, 500, () -> {
                digest.update(DATA, RANDOM.nextInt(9), length());
                see(((MessageDigest) digest.clone()).digest(bytes(70)));
            });
        }
        ByteBuffer direct = ByteBuffer.allocateDirect(DATA.length).put(DATA);
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            check(sum.getClass().getSimpleName(), 3000, () -> {
                sum.update(DATA, RANDOM.nextInt(9), length());
                sum.update(direct.clear().limit(9 + length()).position(RANDOM.nextInt(9)));
                see(sum.getValue());
            });
        }
        for (String name : List.of("AES/ECB/PKCS5Padding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding", "AES/GCM/NoPadding",
            "AES/CFB/NoPadding", "DES/CBC/PKCS5Padding", "DES/CTR/NoPadding")) {
            check(name, name.startsWith("AES") ? 800 : 50, () -> cipher(name));
        }
        check("products", 3000, () -> see(number().multiply(number()).add(number().pow(2)).toByteArray()));
        check("powers", 500, () -> see(number().modPow(new BigInteger(40, RANDOM), number().setBit(RANDOM.nextInt(2))).toByteArray()));
        check("arrays", 3000, LibraryIntrinsics::arrays);
        check("strings", 3000, LibraryIntrinsics::strings);
    }
}
