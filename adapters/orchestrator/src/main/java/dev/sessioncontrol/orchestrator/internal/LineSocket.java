package dev.sessioncontrol.orchestrator.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.UnixSockets;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.spi.Deadline;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/**
 * One line out and one line back on a Unix socket. Each wait ends with the deadline, an interrupt
 * or the closing of the control.
 */
final class LineSocket implements AutoCloseable {
  private static final int LONGEST_REPLY = 1024 * 1024;
  private static final long CHECK_EVERY_MILLIS = 50;
  private static final String WAITING = "waiting for the orchestrator's daemon";

  private final SocketChannel channel = UnixSockets.open();
  private final Deadline deadline;
  private final BooleanSupplier controlIsClosed;

  LineSocket(Deadline deadline, BooleanSupplier controlIsClosed) throws IOException {
    this.deadline = deadline;
    this.controlIsClosed = controlIsClosed;
  }

  void connect(Path socket) throws IOException {
    check();
    channel.configureBlocking(false);
    channel.connect(UnixDomainSocketAddress.of(socket));
    while (!channel.finishConnect()) {
      await(SelectionKey.OP_CONNECT);
    }
  }

  /** Leaves the write side open: after a half-close, the daemon would act and drop its reply. */
  void writeLine(String line) throws IOException {
    ByteBuffer bytes = UTF_8.encode(line + "\n");
    while (bytes.hasRemaining()) {
      await(SelectionKey.OP_WRITE);
      channel.write(bytes);
    }
  }

  String readLine() throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    byte[] chunk = new byte[8192];
    while (line.size() <= LONGEST_REPLY) {
      await(SelectionKey.OP_READ);
      int count = channel.read(ByteBuffer.wrap(chunk));
      if (count < 0) {
        throw new EOFException("the connection was closed");
      }
      for (int i = 0; i < count; i++) {
        if (chunk[i] == '\n') {
          return line.toString(UTF_8);
        }
        line.write(chunk[i]);
      }
    }
    throw new IOException("it is longer than " + LONGEST_REPLY + " bytes");
  }

  /** Never fails, since that would cost the caller a reply that has already come. */
  @Override
  public void close() {
    Log.closing(channel);
  }

  private void await(int operation) throws IOException {
    try (Selector selector = Selector.open()) {
      channel.register(selector, operation);
      do {
        check();
      } while (selector.select(CHECK_EVERY_MILLIS) == 0);
    }
  }

  private void check() {
    deadline.check(WAITING);
    if (controlIsClosed.getAsBoolean()) {
      throw SessionControlException.of(
          Reason.CANCELLED, "The SessionControl was closed while " + WAITING + ".");
    }
  }
}
