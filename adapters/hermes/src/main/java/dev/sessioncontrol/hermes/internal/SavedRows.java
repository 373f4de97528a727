package dev.sessioncontrol.hermes.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.Frames;
import dev.sessioncontrol.spi.BackupContents;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of one conversation in a backup, which anyone may have written. */
record SavedRows(BackupContents backup, SessionRow row) implements Chain.Rows {
  /** Twice the import's limit, since a line is escaped more than what is sent. */
  private static final int LONGEST_LINE = 2 * Chain.MOST_BYTES;

  @Override
  public void feed(Chain chain) throws IOException {
    try (InputStream sessionLines = open(HermesParts.SESSIONS);
        InputStream messageLines = open(HermesParts.MESSAGES)) {
      Frames sessions = new Frames(sessionLines);
      Frames messages = new Frames(messageLines);
      ObjectNode message = next(messages);
      String id = "";
      while (!id.equals(row.ref().id())) {
        ObjectNode segment = next(sessions);
        if (segment == null || !isSound(segment)) {
          throw new IOException("its sessions are not a chain that ends in this one");
        }
        id = segment.path("id").asText();
        chain.begin(segment, id.equals(row.ref().id()));
        while (message != null && message.path("session_id").asText().equals(id)) {
          chain.add(message, message.path("active").asInt(1) != 0);
          message = next(messages);
        }
        chain.end();
      }
      if (message != null) {
        throw new IOException("it has messages of another session");
      }
    }
  }

  private boolean isSound(ObjectNode segment) {
    String id = segment.path("id").asText();
    return HermesHarness.isId(id)
        && segment.path("started_at").isNumber()
        && (id.equals(row.ref().id()) || segment.path("end_reason").asText().equals("compression"));
  }

  private InputStream open(String name) throws IOException {
    return backup
        .part(row.ref(), name)
        .orElseThrow(() -> new IOException("it has no " + name))
        .open();
  }

  private static @Nullable ObjectNode next(Frames lines) throws IOException {
    try {
      Optional<byte[]> line = lines.next(() -> LONGEST_LINE);
      return line.isPresent() ? StoredRows.parse(line.get()) : null;
    } catch (Frames.TooLarge e) {
      throw new Chain.TooLarge();
    }
  }
}
