package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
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
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.util.ArrayList;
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
        () -> keys(layout, request),
        name -> {
          request.deadline().check("listing the native store");
          offer(new NativeContent(listed(layout, name), names), request.page());
        });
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

  private static List<KeySnapshot.Entry<String>> keys(Layout layout, PageRequest request) {
    List<KeySnapshot.Entry<String>> keys = new ArrayList<>();
    Meta unread = new Meta(Json.object(), null);
    for (String fileName : new FileNames(layout).all()) {
      request.deadline().check("listing the native store");
      String name = Ownership.stem(fileName, Layout.META).orElse(null);
      if (name != null && !NativeIds.isValid(name)) {
        request
            .page()
            .problem(
                "Cannot use "
                    + Text.quoted(fileName)
                    + " in "
                    + layout.root()
                    + ": its name is not valid, or not in this JVM's locale.");
      } else if (name != null) {
        Family family = listed(layout, name);
        if (!family.isEmpty()) {
          keys.add(new KeySnapshot.Entry<>(SortKey.of(family.row(unread)), name));
        }
      }
    }
    return keys;
  }

  /** Returns the two files that a row is made from. */
  private static Family listed(Layout layout, String name) {
    return new Family(
        layout,
        name,
        Family.present(layout, List.of(name + Layout.META, name + Layout.TRANSCRIPT)).toList());
  }
}
