package dev.sessioncontrol.cli;

import dev.sessioncontrol.host.internal.process.Platform;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Remembers why a write failed, and then writes no more, so that what did arrive has no gap. */
final class StandardOutput extends OutputStream {
  private final OutputStream out;
  private volatile @Nullable IOException failure;
  private volatile @Nullable String whyLost;

  StandardOutput(OutputStream out) {
    this.out = out;
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Returns why output was lost. A reader that has left, as {@code head} does, wanted no more. */
  Optional<String> whyLost() {
    return Optional.ofNullable(whyLost);
  }

  @Override
  public void write(int next) throws IOException {
    write(new byte[] {(byte) next}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int from, int count) throws IOException {
    IOException earlier = failure;
    if (earlier != null) {
      throw earlier;
    }
    try {
      out.write(bytes, from, count);
      out.flush();
    } catch (IOException e) {
      String words = String.valueOf(e.getMessage());
      whyLost = isOfAClosedPipe(words) ? null : words;
      failure = e;
      throw e;
    }
  }

  /** Java gives only the system's words, in the user's language, so we break a pipe to compare. */
  private static boolean isOfAClosedPipe(String words) {
    if (Platform.isWindows()) {
      // There that pipe would be a socket, which fails in other words or not at all.
      return words.toLowerCase(Locale.ROOT).contains("pipe");
    }
    try {
      Pipe pipe = Pipe.open();
      pipe.source().close();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        sink.write(ByteBuffer.allocate(1));
      }
    } catch (IOException e) {
      return words.equals(e.getMessage());
    }
    return words.contains("pipe");
  }
}
