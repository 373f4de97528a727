package com.example.notes;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the store and the command, and hands each request to one of them. */
final class NotesHarness implements Harness {
  private static final Pattern ID = Pattern.compile("n-[0-9a-f]{8}");

  private final HarnessContext context;

  NotesHarness(HarnessContext context) {
    this.context = context;
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    if (!isId(ref.id())) {
      throw SessionControlException.of(
          Reason.BAD_ARGUMENT, "A Notes session id is n- and eight hexadecimal digits.");
    }
    if (ref.profile().isPresent()) {
      throw SessionControlException.of(Reason.BAD_ARGUMENT, "Notes has no profiles.");
    }
    return ref;
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return store().observe(ref).map(Observation::row);
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(NotesAdapter.ID, query, after);
    NotesStore store = store();
    for (String id : store.ids()) {
      deadline.check("listing the Notes store");
      try {
        if (isId(id)) {
          store.observe(SessionRef.of(NotesAdapter.ID, id)).ifPresent(it -> page.offer(it.row()));
        }
      } catch (SessionControlException e) {
        page.problem(String.valueOf(e.getMessage()));
      }
    }
    return page.toPage();
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    store().log(row.ref()).ifPresent(log -> NotesLog.read(log, page, deadline));
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {
    // The mutation's home, and not the context's: a caller can aim one call at another store.
    NotesStore store = mutation.home().map(NotesStore::new).orElseGet(this::store);
    return Optional.of(
        new NotesAttempt(
            store, context.locateProgram("notes"), context.environment(), verb, mutation));
  }

  private static boolean isId(String text) {
    return ID.matcher(text).matches();
  }

  private NotesStore store() {
    return context
        .home()
        .or(() -> context.pathVariable("NOTES_HOME"))
        .or(() -> context.userHome().map(home -> home.resolve(".notes")))
        .map(NotesStore::new)
        .orElseThrow(
            () -> SessionControlException.of(Reason.STORE_UNREADABLE, "Set NOTES_HOME or HOME."));
  }
}
