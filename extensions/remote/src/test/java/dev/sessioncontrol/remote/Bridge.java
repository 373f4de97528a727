package dev.sessioncontrol.remote;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;

/** A command that joins its stdio to a listener, as ssh joins it to a server's. */
final class Bridge {
  private Bridge() {}

  /** It is a shell, since each test starts one and a JVM takes most of a second. */
  static List<String> command(Listener listener) {
    URI url = listener.url();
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
