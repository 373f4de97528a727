package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.spi.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * A private copy of a Zstandard file that can be read at any offset. It is packed again in blocks
 * that stand alone, so its size follows the file's, and not what that holds. Not thread-safe.
 */
final class SeekableCopy implements Seekable {
  private static final int BLOCK = 256 * 1024;
  private static final int BLOCKS_AT_HAND = 4;

  // Text that repeats only from far apart packs worse in blocks, so the copy may be the larger.
  private static final long ALWAYS_ALLOWED = 64 * 1024 * 1024;
  private static final int MOST_GROWTH = 16;

  private final FileChannel copy;

  /** Where each block starts in the copy, and then where the last ends. */
  private final long[] starts;

  private final long size;
  private final Map<Integer, byte[]> atHand = new LinkedHashMap<>(16, 0.75f, true);

  private SeekableCopy(FileChannel copy, long[] starts, long size) {
    this.copy = copy;
    this.starts = starts;
    this.size = size;
  }

  static SeekableCopy of(Path file, long packedSize, Deadline deadline) throws IOException {
    return within(ALWAYS_ALLOWED + MOST_GROWTH * packedSize, file, deadline);
  }

  /** Fails rather than write more than so many bytes. */
  static SeekableCopy within(long mostBytes, Path file, Deadline deadline) throws IOException {
    FileChannel copy = StateFiles.scratch();
    try (InputStream packed = StoreFiles.open(file);
        InputStream content = Zstd.decompress(packed, file)) {
      OutputStream out = Channels.newOutputStream(copy);
      LongStream.Builder starts = LongStream.builder().add(0);
      byte[] block = new byte[BLOCK];
      long size = 0;
      for (int count; (count = content.readNBytes(block, 0, BLOCK)) > 0; size += count) {
        deadline.check("unpacking a transcript");
        byte[] again = Zstd.pack(count == BLOCK ? block : Arrays.copyOf(block, count));
        if (copy.position() + again.length > mostBytes) {
          throw new IOException(
              "it needs a temporary file of over "
                  + mostBytes
                  + " bytes. Unpack it with `zstd -d`");
        }
        out.write(again);
        starts.add(copy.position());
      }
      return new SeekableCopy(copy, starts.build().toArray(), size);
    } catch (IOException | RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int read(ByteBuffer into, long offset) throws IOException {
    if (offset >= size) {
      return -1;
    }
    byte[] block = block((int) (offset / BLOCK));
    int from = (int) (offset % BLOCK);
    int count = Math.min(into.remaining(), block.length - from);
    into.put(block, from, count);
    return count;
  }

  /** An interrupt closes the copy too. */
  @Override
  public boolean isOpen() {
    return copy.isOpen();
  }

  @Override
  public void close() {
    Log.closing(copy);
  }

  private byte[] block(int number) throws IOException {
    byte[] block = atHand.get(number);
    if (block == null) {
      int packedLength = (int) (starts[number + 1] - starts[number]);
      byte[] packed =
          Channels.newInputStream(copy.position(starts[number])).readNBytes(packedLength);
      block = Zstd.unpack(packed, (int) Math.min(BLOCK, size - (long) number * BLOCK));
      atHand.put(number, block);
      if (atHand.size() > BLOCKS_AT_HAND) {
        atHand.remove(atHand.keySet().iterator().next());
      }
    }
    return block;
  }
}
