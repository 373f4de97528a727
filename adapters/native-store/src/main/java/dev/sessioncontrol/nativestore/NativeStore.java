package dev.sessioncontrol.nativestore;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.nativestore.internal.FileOperations;
import dev.sessioncontrol.nativestore.internal.Layout;
import dev.sessioncontrol.nativestore.internal.NativeHome;
import dev.sessioncontrol.nativestore.internal.NativeIds;
import dev.sessioncontrol.nativestore.internal.Transcripts;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A folder of conversations in supercode's layout, which a host can create, save and load. To list,
 * rename, archive or delete them, give {@link #folder()} to a {@link SessionControl} as the home of
 * {@link HarnessId#SUPERCODE}.
 *
 * <p>Any number of threads and processes may use one store. A process that is killed leaves each
 * file either as it was or as it was to be. Failures are {@link SessionControlException}s.
 */
public final class NativeStore {
  private static final Duration LOCK_WAIT = Duration.ofSeconds(30);

  private final Layout layout;

  private NativeStore(Path folder) {
    this.layout = new Layout(folder.toAbsolutePath());
  }

  /** Returns the store in a folder, which is created by the first save. */
  public static NativeStore at(Path folder) {
    return new NativeStore(folder);
  }

  /** Returns the store that a control with this environment uses when it is given no home. */
  public static NativeStore atDefault(Map<String, String> environment) {
    HarnessContext context =
        HarnessContext.builder(HarnessId.SUPERCODE).environment(environment).build();
    return at(NativeHome.require(context).store());
  }

  /** Returns the folder as an absolute path. It may not exist yet. */
  public Path folder() {
    return layout.root();
  }

  /** Creates an empty conversation under a new name. */
  public SessionRef create(String title) {
    return create(title, null);
  }

  /** Creates an empty conversation under a new name, recording its working folder. */
  public SessionRef create(String title, @Nullable Path cwd) {
    return write(NativeIds.fresh(), requireNonNull(title, "title"), cwd, List.of());
  }

  /**
   * Stores a conversation under a name of the host's choice, replacing the title and the messages
   * of one that has that name. An archived conversation stays archived.
   */
  public SessionRef save(String name, String title, List<NativeMessage> messages) {
    return write(
        NativeIds.check(NativeIds.ref(name)).id(), requireNonNull(title, "title"), null, messages);
  }

  /**
   * Replaces the messages of a conversation.
   *
   * @throws SessionControlException {@code NOT_FOUND} if it has been deleted: it is not brought
   *     back
   */
  public void save(SessionRef ref, List<NativeMessage> messages) {
    write(NativeIds.check(ref).id(), null, null, messages);
  }

  /**
   * Returns the messages of an active or archived conversation, oldest first.
   *
   * @throws SessionControlException {@code NOT_FOUND}; or {@code STORE_UNREADABLE}, naming a line
   *     that is not a message or not UTF-8, since the next save would lose what it holds
   */
  public List<NativeMessage> load(SessionRef ref) {
    return Transcripts.load(layout, NativeIds.check(ref).id(), NativeMessage::parse);
  }

  private SessionRef write(
      String name, @Nullable String title, @Nullable Path cwd, List<NativeMessage> messages) {
    List<String> lines = messages.stream().map(NativeMessage::toJson).toList();
    Transcripts.write(
        layout,
        FileOperations.REAL,
        new Transcripts.Content(name, title, cwd, lines),
        Deadline.after(LOCK_WAIT));
    return NativeIds.ref(name);
  }

  @Override
  public String toString() {
    return "NativeStore[" + folder() + "]";
  }
}
