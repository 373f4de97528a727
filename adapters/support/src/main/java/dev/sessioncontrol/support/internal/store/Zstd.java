package dev.sessioncontrol.support.internal.store;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.util.Native;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Reads Zstandard. An adapter that calls this declares zstd-jni, which is optional here. */
public final class Zstd {
  private Zstd() {}

  /**
   * Returns a stream that must be closed, since it holds native memory. Reading damaged or
   * truncated content throws an {@link IOException}.
   *
   * @param file where the content is from, for the error if the native library does not load
   */
  public static InputStream decompress(InputStream compressed, Path file) throws IOException {
    try {
      // Apart from any class's initializer, so that every failure names its cause, not just the
      // first.
      Native.load();
    } catch (LinkageError e) {
      throw StoreErrors.unreadable(
          file, NativeLibrary.whyNotLoaded("zstd", "ZstdTempFolder", e), e);
    }
    return new ZstdInputStreamNoFinalizer(compressed);
  }

  /** Does the same for a reader that has no deadline, and fails rather than unpack more. */
  public static InputStream decompress(InputStream compressed, Path file, long mostBytes)
      throws IOException {
    return new FilterInputStream(decompress(compressed, file)) {
      private long left = mostBytes;

      @Override
      public int read() throws IOException {
        spend(1);
        return in.read();
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        int count = in.read(target, offset, length);
        spend(Math.max(0, count));
        return count;
      }

      private void spend(int count) throws IOException {
        left -= count;
        if (left < 0) {
          throw new IOException("what is sought is not in its first " + mostBytes + " bytes");
        }
      }
    };
  }

  /** Packs a block at the quickest level. The library must have been loaded. */
  static byte[] pack(byte[] block) {
    return com.github.luben.zstd.Zstd.compress(block, 1);
  }

  static byte[] unpack(byte[] packed, int length) {
    return com.github.luben.zstd.Zstd.decompress(packed, length);
  }
}
