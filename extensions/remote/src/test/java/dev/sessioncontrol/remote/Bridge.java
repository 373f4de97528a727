package dev.sessioncontrol.remote;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;

/** Joins its stdio to a Unix socket, as ssh joins it to a server's. */
final class Bridge {
  private Bridge() {}

  static List<String> command(Path socket) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Path classes =
        Path.of(
            URI.create(
                Bridge.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    return List.of(
        java.toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-cp",
        classes.toString(),
        Bridge.class.getName(),
        socket.toString());
  }

  /** Java 17's own channel streams cannot be read and written at the same time. */
  static OutputStream output(SocketChannel channel) {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes, offset, length);
        while (buffer.hasRemaining()) {
          channel.write(buffer);
        }
      }
    };
  }

  public static void main(String[] arguments) throws IOException {
    SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(arguments[0]));
    new Thread(
            () -> {
              try {
                System.in.transferTo(output(channel));
              } catch (IOException e) {
                System.err.println(e.getMessage());
              }
              System.exit(0);
            })
        .start();
    Channels.newInputStream(channel).transferTo(System.out);
    System.exit(1);
  }
}
