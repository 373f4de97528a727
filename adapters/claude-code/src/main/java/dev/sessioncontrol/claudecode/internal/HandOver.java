package dev.sessioncontrol.claudecode.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.stream.Stream;

/**
 * Writes another harness's messages as a transcript, and has {@code claude} store a copy of that.
 */
final class HandOver extends Copying {
  private final ForkSource source;

  HandOver(Change<ClaudeCodeHome> change, Headless claude, ForkSource source) {
    super(
        change,
        claude.noting(
            "The messages above were copied from a conversation with "
                + source.row().ref().harness()
                + ", without its tool calls."),
        change.mutation().cwd().orElseThrow());
    this.source = source;
  }

  /** Converts every message once for nothing, so that a plan already refuses what would not do. */
  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    try {
      writeTo(OutputStream.nullOutputStream(), deadline);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected Door door() {
    return copying(deadline -> out -> writeTo(out, deadline));
  }

  private void writeTo(OutputStream out, Deadline deadline) throws IOException {
    ForeignRecords records =
        new ForeignRecords(change.mutation().cwd().orElseThrow(), source.row().updatedAt());
    try (Stream<SessionEntry> messages = source.messages()) {
      for (Iterator<SessionEntry> each = messages.iterator(); each.hasNext(); ) {
        deadline.check("converting messages for Claude Code");
        out.write((Json.write(records.next(each.next())) + "\n").getBytes(UTF_8));
      }
    }
  }
}
