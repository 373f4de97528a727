package dev.sessioncontrol.support.internal.store;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.util.Native;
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
}
