package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads conversations from the very store that a mutation names, which may not be the control's
 * own. A backup or a proof from any other would be of a namesake.
 */
final class StoreReader implements AutoCloseable {
  private final Harness harness;
  private final boolean closesHarness;
  private final OpenConversations conversations;
  private final Duration timeout;

  private StoreReader(Harness harness, boolean closesHarness, Duration timeout) {
    this.harness = harness;
    this.closesHarness = closesHarness;
    this.conversations = new OpenConversations(timeout);
    this.timeout = timeout;
  }

  /** Returns a reader of the control's own store. */
  static StoreReader of(Harness harness, Duration timeout) {
    return new StoreReader(harness, false, timeout);
  }

  /** Returns a reader of the store of a mutation that has been completed. */
  static StoreReader of(Harnesses.Opened opened, SessionMutation mutation, Duration timeout) {
    HarnessContext usual = opened.context();
    if (mutation.home().equals(usual.home())
        && mutation.baseUrl().equals(usual.endpoint())
        && mutation.credentials().equals(usual.credentials())) {
      return of(opened.harness(), timeout);
    }
    HarnessContext elsewhere =
        usual.toBuilder()
            .home(mutation.home().orElse(null))
            .endpoint(mutation.baseUrl().orElse(null))
            .credentials(mutation.credentials().orElse(null))
            .build();
    return new StoreReader(Failures.reading(() -> opened.adapter().open(elsewhere)), true, timeout);
  }

  Optional<SessionRow> find(SessionRef ref) {
    return Failures.reading(() -> harness.find(ref, Deadline.after(timeout)));
  }

  SessionRow require(SessionRef ref) {
    return find(ref).orElseThrow(() -> Failures.notFound(ref));
  }

  Stream<SessionEntry> entries(SessionRow row) {
    return Failures.reading(() -> conversations.stream(harness, row));
  }

  Parts parts(SessionRow row) {
    Parts parts = new Parts(row);
    return Failures.reading(
        () -> {
          harness.parts(row, parts, Deadline.after(timeout));
          return parts;
        });
  }

  @Override
  public void close() {
    conversations.close();
    if (closesHarness) {
      Failures.logging("closing a harness", harness::close);
    }
  }
}
