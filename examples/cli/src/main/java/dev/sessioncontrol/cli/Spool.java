package dev.sessioncontrol.cli;

import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** A stack of JSON values that may be too many to hold, in a temporary file that has no name. */
final class Spool implements JsonValues.Items, Closeable {
  private final FileChannel file = StateFiles.scratch();
  private final DataOutputStream out =
      new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));

  Spool() throws IOException {}

  /** Writes a value and then its length, by which its start is found from the end. */
  void push(JsonMap value) throws IOException {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    JsonValues.write(value, json);
    json.writeTo(out);
    out.writeInt(json.size());
  }

  @Override
  public @Nullable Object next() throws IOException {
    out.flush();
    if (file.position() == 0) {
      return null;
    }
    int length = ByteBuffer.wrap(pop(Integer.BYTES)).getInt();
    return JsonValues.parse(pop(length));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private byte[] pop(int length) throws IOException {
    long start = file.position() - length;
    byte[] bytes = Channels.newInputStream(file.position(start)).readNBytes(length);
    file.position(start);
    return bytes;
  }
}
