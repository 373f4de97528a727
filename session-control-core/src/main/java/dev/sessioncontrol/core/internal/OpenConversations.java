package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.OldestFirst;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The conversations that are being streamed, which closing the control closes. */
final class OpenConversations implements AutoCloseable {
  private final Set<Reading> open = ConcurrentHashMap.newKeySet();
  private final Duration timeout;
  private volatile boolean closed;

  OpenConversations(Duration timeout) {
    this.timeout = timeout;
  }

  Stream<SessionEntry> stream(Harness harness, SessionRow row) {
    Reading reading = new Reading(harness.openConversation(row, Deadline.after(timeout)));
    open.add(reading);
    try {
      return OldestFirst.of(reading).onClose(reading::close);
    } catch (RuntimeException | Error e) {
      reading.close();
      throw e;
    }
  }

  @Override
  public void close() {
    closed = true;
    open.forEach(Reading::close);
  }

  private final class Reading implements OldestFirst.Pages {
    private final ConversationReader reader;

    Reading(ConversationReader reader) {
      this.reader = reader;
    }

    @Override
    public OldestFirst.Page at(@Nullable String position) {
      if (closed) {
        throw Checks.closedMeanwhile();
      }
      TranscriptCollector page = TranscriptCollector.ofEntries(position, Integer.MAX_VALUE);
      try {
        Deadline deadline = Deadline.after(timeout);
        deadline.check("reading a conversation");
        reader.read(page, deadline);
      } catch (RuntimeException | LinkageError e) {
        throw closed ? Checks.closedMeanwhile() : Failures.describe(e, Reason.STORE_UNREADABLE);
      }
      return new OldestFirst.Page(page.entries(), page.nextPosition().orElse(null));
    }

    void close() {
      if (open.remove(this)) {
        Failures.logging("closing a conversation", reader::close);
      }
    }
  }
}
