package dev.sessioncontrol.server.internal;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hc.core5.http.MessageConstraintException;

/**
 * Bounds the bytes that HttpCore may gather before it hands any on: a request's head, or the
 * trailers of its body. HttpCore's own limits are on each line, and allow megabytes in all.
 */
final class HeadMeter extends FilterInputStream {
  private static final int MOST_BYTES = 64 * 1024;

  private int gathered;

  HeadMeter(InputStream in) {
    super(in);
  }

  void handedOn() {
    gathered = 0;
  }

  @Override
  public int read(byte[] target, int offset, int most) throws IOException {
    if (gathered >= MOST_BYTES) {
      throw new MessageConstraintException("The head is too large");
    }
    int count = in.read(target, offset, Math.min(most, MOST_BYTES - gathered));
    gathered += Math.max(0, count);
    return count;
  }
}
