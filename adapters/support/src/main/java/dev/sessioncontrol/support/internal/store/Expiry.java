package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a harness will remove by itself when it is started, as to resume a conversation.
 *
 * @param count how many conversations go
 * @param which says which they are, as in "those idle for over 30 days, in every project"
 * @param toKeep says what to set, as in "raise the limit in settings.json"
 * @param takesResumed whether the one that is resumed goes too
 */
public record Expiry(long count, String which, String toKeep, boolean takesResumed) {
  public static final Expiry NONE = new Expiry(0, "", "");

  public Expiry(long count, String which, String toKeep) {
    this(count, which, toKeep, false);
  }

  /** Returns what goes from a store whose every project is swept of what has been idle. */
  public static Expiry ofIdle(long count, long days, String toKeep) {
    return new Expiry(count, "those idle for over " + days + " days, in every project", toKeep);
  }

  /** Returns a resume command's notices. What keeps us from counting must not stop a resume. */
  public static List<Notice> notices(String harness, Supplier<Expiry> counting) {
    List<String> messages = new ArrayList<>();
    StoreErrors.orReport(
        () -> counting.get().message(harness).ifPresent(messages::add),
        failure ->
            messages.add(
                "Once started, %s may remove old conversations for good. They could not be counted. %s"
                    .formatted(harness, failure.getMessage())));
    return messages.stream().map(message -> Notice.of(Notice.WILL_EXPIRE, message)).toList();
  }

  /**
   * Refuses to start an agent that would remove any. Unlike a resume command, which the caller runs
   * after its notices, that would be our doing.
   */
  public void checkNoneGoes(String harness) {
    if (count > 0) {
      throw SessionControlException.of(
          Reason.BLOCKED,
          "%s So it was not started. To keep them, %s. To let them go, delete them."
              .formatted(whatGoes(harness), toKeep));
    }
  }

  private String whatGoes(String harness) {
    return "Once started, %s will remove %s %s for good: %s."
        .formatted(harness, count, count == 1 ? "conversation" : "conversations", which);
  }

  private Optional<String> message(String harness) {
    return count == 0
        ? Optional.empty()
        : Optional.of(
            "%s The one that you resume is %s them. To keep them, first %s."
                .formatted(whatGoes(harness), takesResumed ? "among" : "not among", toKeep));
  }
}
