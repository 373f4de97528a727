package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.LongSet;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.KeyWindow;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Joins the native store's files and its one door. */
public final class NativeHarness extends AbstractHarness<NativeHome> {
  private final FileOperations files;
  private final KeySnapshot<String> keys = new KeySnapshot<>();

  public NativeHarness(HarnessContext context, FileOperations files) {
    super(new HarnessProgram(context, "supercode"), NativeHome.VARIABLE);
    this.files = files;
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return NativeIds.check(ref);
  }

  @Override
  protected Optional<NativeHome> locate(StoreAddress address) {
    return NativeHome.locate(context, address.localHome());
  }

  @Override
  protected Optional<SessionRow> findIn(NativeHome home, SessionRef ref, Deadline deadline) {
    Family family = Family.read(home.layout(), ref.id(), List.of());
    if (family.isEmpty() || family.isMisspelt()) {
      return Optional.empty();
    }
    // A meta that was there a moment ago and is gone now has been deleted.
    return family.member(Layout.META).isPresent()
        ? Meta.read(family).map(family::row)
        : Optional.of(family.row(Meta.of(family)));
  }

  /**
   * As in supercode, a conversation is listed if it has a meta. Only those of the page are read.
   */
  @Override
  protected void listIn(NativeHome home, PageRequest request) {
    Layout layout = home.layout();
    NativeContent.SharedNames names = new NativeContent.SharedNames(layout);
    keys.fill(
        request,
        layout,
        found -> scan(layout, found),
        entry -> offer(new NativeContent(listed(layout, entry.where()), names), request.page()));
  }

  @Override
  protected ConversationReader conversationIn(NativeHome home, SessionRow row, Deadline deadline) {
    return Transcripts.read(
        home.layout(), row.ref().id(), ChatMessages::open, (page, within) -> {});
  }

  /** supercode takes a name for a prefix, so it is given the file. */
  @Override
  protected ResumeCommand.Builder resumeIn(NativeHome home, SessionRow row, Deadline deadline) {
    String name = row.ref().id();
    Family.Member transcript =
        Family.read(home.layout(), name, List.of()).member(Layout.TRANSCRIPT).orElse(null);
    if (transcript == null) {
      throw SessionControlException.of(
          Reason.NOT_FOUND, Text.quoted(name) + " has no transcript to resume.");
    }
    return program.locate().resume(row, "resume", transcript.path().toString());
  }

  @Override
  protected Optional<Attempt> attempt(Change<NativeHome> change, Deadline deadline) {
    return Optional.of(new NativeAttempt(change, files));
  }

  @Override
  protected Optional<Attempt> fork(
      Change<NativeHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(new NativeFork(change, source, files));
  }

  @Override
  protected Optional<Attempt> restore(
      Change<NativeHome> change, BackupContents backup, Deadline deadline) {
    return Optional.of(new NativeRestore(change, backup));
  }

  @Override
  protected void partsIn(NativeHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    NativeRestore.nameParts(home.layout(), row.ref().id(), parts);
  }

  /** The door needs a home, and no program. */
  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    NativeHome.require(context);
  }

  private static void offer(NativeContent content, PageCollector page) {
    Family family = content.listed();
    Meta.read(family)
        .ifPresent(
            meta -> {
              page.offer(family.row(meta), content);
              Optional.ofNullable(meta.damage()).ifPresent(page::problem);
            });
  }

  private static void scan(Layout layout, KeyWindow.Sink<String> found) {
    LongSet seen = new LongSet(0);
    FileNames.forEach(
        layout,
        fileName -> {
          String name = Ownership.stem(fileName, Layout.META).orElse(null);
          if (name == null || !seen.add(LongSet.hash(name))) {
            return;
          }
          if (NativeIds.isValid(name)) {
            timeOf(layout, name)
                .ifPresent(time -> found.add(SortKey.of(time, NativeIds.ref(name)), name));
          } else {
            found.problem(
                "Cannot use %s in %s: its name is not valid, or not in this JVM's locale."
                    .formatted(Text.quoted(fileName), layout.root()));
          }
        });
  }

  /** An active transcript gives a row its time, so most conversations need only one look. */
  private static Optional<Instant> timeOf(Layout layout, String name) {
    Path active = layout.file(Trace.Place.ACTIVE, name + Layout.TRANSCRIPT);
    return StoreFiles.stat(active, LinkOption.NOFOLLOW_LINKS)
        .map(StoreFiles::modified)
        .or(
            () ->
                Optional.of(listed(layout, name))
                    .filter(any -> !any.isEmpty())
                    .map(Family::updatedAt));
  }

  /** Returns the two files that a row is made from. */
  private static Family listed(Layout layout, String name) {
    return new Family(
        layout,
        name,
        Family.present(layout, List.of(name + Layout.META, name + Layout.TRANSCRIPT)).toList());
  }
}
