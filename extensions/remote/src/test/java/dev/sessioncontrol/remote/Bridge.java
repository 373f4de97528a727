package dev.sessioncontrol.remote;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.OS;

/** A command that joins its stdio to a listener, as ssh joins it to a server's. */
final class Bridge {
  static final class Relay {
    public static void main(String[] address) throws IOException {
      Socket socket = new Socket(address[0], Integer.parseInt(address[1]));
      InputStream answers = socket.getInputStream();
      new Thread(() -> copy(answers, new FileOutputStream(FileDescriptor.out))).start();
      copy(System.in, socket.getOutputStream());
    }

    /** Ends the process with the stream. */
    private static void copy(InputStream from, OutputStream to) {
      try {
        from.transferTo(to);
        System.exit(0);
      } catch (IOException e) {
        System.exit(1);
      }
    }

    private Relay() {}
  }

  private Bridge() {}

  /**
   * It is a shell, since each test starts one and a JVM takes most of a second. Windows has only
   * that.
   */
  static List<String> command(Listener listener) {
    URI url = listener.url();
    if (OS.WINDOWS.isCurrentOs()) {
      URL classes = Bridge.class.getProtectionDomain().getCodeSource().getLocation();
      return List.of(
          Path.of(System.getProperty("java.home"), "bin", "java.exe").toString(),
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-cp",
          Path.of(URI.create(classes.toString())).toString(),
          Relay.class.getName(),
          url.getHost(),
          Integer.toString(url.getPort()));
    }
    String script = "PATH=/usr/bin:/bin; exec 3<>/dev/tcp/$0/$1; cat <&3 & exec cat >&3";
    return List.of(
        "/bin/bash", "--norc", "-c", script, url.getHost(), Integer.toString(url.getPort()));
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
}
