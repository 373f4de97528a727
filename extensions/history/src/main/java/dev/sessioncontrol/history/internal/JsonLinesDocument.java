package dev.sessioncontrol.history.internal;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.json.internal.EntryJson;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.ValueWriter;
import java.io.IOException;
import java.io.OutputStream;

/** The export for programs: a line with the version and the row, then a line for each entry. */
public record JsonLinesDocument(OutputStream out) implements Document {
  private static final int FORMAT_VERSION = 1;

  @Override
  public void begin(SessionRow row) throws IOException {
    line(JsonMap.of("format_version", FORMAT_VERSION).with("row", ValueWriter.row(row)));
  }

  @Override
  public void add(SessionEntry entry) throws IOException {
    line(EntryJson.write(entry));
  }

  @Override
  public void end() throws IOException {
    out.flush();
  }

  private void line(JsonMap value) throws IOException {
    JsonValues.write(value, out);
    out.write('\n');
  }
}
