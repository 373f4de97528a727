package dev.sessioncontrol.support.internal.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Bytes that can be read at any offset. */
interface Seekable extends Closeable {
  long size() throws IOException;

  /** Does as {@link FileChannel#read(ByteBuffer, long)}. */
  int read(ByteBuffer into, long offset) throws IOException;

  boolean isOpen();

  /** A file as it is stored. */
  record Plain(FileChannel file) implements Seekable {
    @Override
    public long size() throws IOException {
      return file.size();
    }

    @Override
    public int read(ByteBuffer into, long offset) throws IOException {
      return file.read(into, offset);
    }

    @Override
    public boolean isOpen() {
      return file.isOpen();
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }
}
