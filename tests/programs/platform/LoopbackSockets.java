// Blocking sockets, selectors and datagrams talk to servers that the program itself opens on loopback.
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.concurrent.*;

@SuppressWarnings("try") public class LoopbackSockets {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static <T> Future<T> background(Callable<T> job) {
        FutureTask<T> task = new FutureTask<>(job);
        new Thread(task).start();
        return task;
    }

    public static void main(String[] args) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 5, ANY_PORT.getAddress()); Socket client = new Socket(server.getInetAddress(), server.getLocalPort())) {
            Future<Integer> served = background(() -> {
                try (Socket peer = server.accept()) {
                    byte[] all = peer.getInputStream().readAllBytes();
                    new DataOutputStream(peer.getOutputStream()).writeUTF("größe " + all.length + " hash " + java.util.Arrays.hashCode(all));
                    return all.length;
                }
            });
            client.setSoTimeout(30);
            try {
                client.getInputStream().read();
            } catch (SocketTimeoutException e) {
                System.out.println("silent server: " + e.getClass().getSimpleName());
            }
            client.setSoTimeout(0);
            byte[] block = new byte[300_000];
            new java.util.Random(3).nextBytes(block);
            client.getOutputStream().write(block);
            client.shutdownOutput();
            System.out.println(new DataInputStream(client.getInputStream()).readUTF() + ", then " + client.getInputStream().read() + ", served " + served.get());
            Future<Socket> pending = background(server::accept);
            Thread.sleep(30);
            server.close();
            try {
                pending.get();
            } catch (ExecutionException e) {
                System.out.println("closed under accept: " + e.getCause().getClass().getSimpleName());
            }
        }
        try (Selector selector = Selector.open(); ServerSocketChannel server = ServerSocketChannel.open().bind(ANY_PORT);
                SocketChannel client = SocketChannel.open(server.getLocalAddress()); SocketChannel peer = server.accept()) {
            peer.configureBlocking(false).register(selector, SelectionKey.OP_READ, "peer");
            ByteBuffer in = ByteBuffer.allocateDirect(12);
            System.out.println("idle: " + selector.selectNow() + " keys, " + peer.read(in) + " bytes");
            client.write(new ByteBuffer[] {UTF_8.encode("gathered"), ByteBuffer.allocate(4).putInt(0, -77)});
            while (in.hasRemaining()) {
                selector.select(key -> {});
                peer.read(in);
            }
            System.out.println(peer.keyFor(selector).attachment() + " got " + UTF_8.decode(in.slice(0, 8)) + " " + in.getInt(8));
            background(selector::wakeup);
            System.out.println("woken with " + selector.select() + " keys");
        }
        try (DatagramSocket from = new DatagramSocket(ANY_PORT); DatagramSocket to = new DatagramSocket(ANY_PORT)) {
            from.send(new DatagramPacket("a long datagram".getBytes(UTF_8), 15, to.getLocalSocketAddress()));
            DatagramPacket packet = new DatagramPacket(new byte[6], 6);
            to.receive(packet);
            System.out.println("cut to '" + new String(packet.getData(), UTF_8) + "', sender known " + (packet.getPort() == from.getLocalPort()));
        }
    }
}
