package dev.sessioncontrol.supervisor.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.host.internal.files.Frames;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PushbackReader;
import java.io.Reader;

/** The body of a hook's request, which fails once it has passed its limit. */
final class HookBody extends FilterInputStream {
  private static final int LONGEST = 8 << 20;

  private long length;

  HookBody(InputStream in) {
    super(in);
  }

  /** Returns the text after any byte order mark. Reading it fails at a byte that is not UTF-8. */
  Reader text() throws IOException {
    PushbackReader text = new PushbackReader(new InputStreamReader(this, UTF_8.newDecoder()));
    int first = text.read();
    if (first >= 0 && first != '\uFEFF') {
      text.unread(first);
    }
    return text;
  }

  /** Reads what is left, since a sender that is cut short may never see its answer. */
  void drain() throws IOException {
    transferTo(OutputStream.nullOutputStream());
  }

  @Override
  public int read(byte[] target, int offset, int most) throws IOException {
    int count = in.read(target, offset, most);
    length += Math.max(0, count);
    if (length > LONGEST) {
      throw new Frames.TooLarge();
    }
    return count;
  }

  /** Does nothing: the exchange closes its own stream. */
  @Override
  public void close() {}
}
