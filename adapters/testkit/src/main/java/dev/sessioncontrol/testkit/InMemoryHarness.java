package dev.sessioncontrol.testkit;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Activity;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.TranscriptMessage;
import dev.sessioncontrol.WhenBusy;
import dev.sessioncontrol.internal.BuiltIn;
import dev.sessioncontrol.internal.Verbs;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A harness that lives in memory, for testing a program that uses the library. It goes through the
 * same pipeline as a real one, and can be scripted to be busy, blocked, broken or dishonest.
 *
 * <pre>{@code
 * InMemoryHarness harness = InMemoryHarness.of(HarnessId.CODEX);
 * SessionRef ref = harness.add("Fix the build");
 * harness.misbehave(DoorFault.CLAIMS_SUCCESS);
 * SessionControl control = LocalSessionControl.builder().adapters(harness).build();
 * }</pre>
 *
 * <p>Under an id that was built into 0.1.0 it has that harness's doors; under any other, one for
 * every verb. Archive, unarchive and delete take along the rows that name the target as their
 * parent. It takes a fork from any other harness. Backups are real files, so give the control a
 * folder for them. Thread-safe.
 *
 * <p>Under any id, {@link SessionControl#start} gives an agent that answers each text with that
 * same text. Its conversation is stored with the first turn.
 */
public final class InMemoryHarness implements HarnessAdapter {
  private final InMemoryStore store;

  private InMemoryHarness(HarnessId id) {
    this.store = new InMemoryStore(id);
  }

  /** Returns an empty harness. Every control that is given it sees the same conversations. */
  public static InMemoryHarness of(HarnessId id) {
    return new InMemoryHarness(requireNonNull(id, "id"));
  }

  /** Adds an active conversation with a made-up id, last used now. */
  public SessionRef add(String title) {
    return add(store.newRow().title(title).build());
  }

  /** Adds a conversation. It replaces one with the same reference, as another incarnation. */
  public SessionRef add(SessionRow row) {
    store.put(row);
    return row.ref();
  }

  /** Adds a message to the end of a conversation's transcript. That counts as a use of it. */
  public void addMessage(SessionRef ref, TranscriptMessage message) {
    addEntry(ref, SessionEntry.of(message));
  }

  /**
   * Adds an entry of any kind to the end of a conversation. That counts as a use of it.
   *
   * @since 0.2.0
   */
  public void addEntry(SessionRef ref, SessionEntry entry) {
    store.addEntry(ref, requireNonNull(entry, "entry"));
  }

  /** Returns a conversation as it is stored, whatever the doors have claimed. */
  public Optional<SessionRow> row(SessionRef ref) {
    return store.get(ref).map(InMemoryStore.Conversation::row);
  }

  /** Sets whether a conversation is in use. {@link WhenBusy#STOP} makes it idle. */
  public void setActivity(SessionRef ref, Activity activity) {
    store.activities.put(ref, activity);
  }

  /**
   * Pins a conversation, or takes its pin away.
   *
   * @since 0.2.0
   */
  public void setPinned(SessionRef ref, boolean pinned) {
    store.setPinned(ref, pinned);
  }

  /** Makes one conversation block the deletion of another for as long as it exists. */
  public void addFork(SessionRef fork, SessionRef source) {
    store.sourcesOfForks.put(fork, source);
  }

  /** With {@code false}, reading the store fails with {@code STORE_UNREADABLE}. */
  public void setReadable(boolean readable) {
    store.readable = readable;
  }

  /** Makes every door misbehave from now on. */
  public void misbehave(DoorFault fault) {
    store.fault = requireNonNull(fault, "fault");
  }

  /** Makes the doors sound again. */
  public void behave() {
    store.fault = null;
  }

  @Override
  public HarnessId id() {
    return store.harness;
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return Verbs.WITH_COPIES;
  }

  @Override
  public List<SessionDoor> doors(SessionVerb verb) {
    return BuiltIn.FIRST.contains(id())
        ? List.of()
        : List.of(SessionDoor.of(SessionDoor.Kind.STORE));
  }

  @Override
  public Harness open(HarnessContext context) {
    return store;
  }

  InMemoryStore store() {
    return store;
  }
}
