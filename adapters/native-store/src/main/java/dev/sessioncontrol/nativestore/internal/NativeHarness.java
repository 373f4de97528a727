package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.spi.TranscriptCollector;
import dev.sessioncontrol.support.internal.Homes;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.JsonTranscript;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins the native store's files and its one door. */
public final class NativeHarness implements Harness {
  private static final JsonTranscript MESSAGES =
      new JsonTranscript(
          Set.of("role", "content", "type", "text"),
          message ->
              JsonTranscript.message(
                  message.path("role").asText(),
                  JsonTranscript.text(message.path("content")),
                  null));

  private final HarnessContext context;
  private final Homes<Layout> homes;
  private final FileOperations files;
  private final KeySnapshot<String> keys = new KeySnapshot<>();

  public NativeHarness(HarnessContext context, FileOperations files) {
    this.context = context;
    this.homes = Layout.homes(context);
    this.files = files;
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Names.check(ref);
  }

  @Override
  public Optional<SessionRow> find(SessionRef ref, Deadline deadline) {
    return homes
        .find()
        .map(layout -> Family.read(layout, ref.id(), List.of()))
        .filter(family -> !family.isEmpty() && !family.isMisspelt())
        .flatMap(
            family ->
                // A meta that was there a moment ago and is gone now has been deleted.
                family.member(Layout.META).isPresent()
                    ? Meta.read(family).map(family::row)
                    : Optional.of(family.row(Meta.of(family))));
  }

  @Override
  public SessionPage list(SessionQuery query, @Nullable SortKey after, Deadline deadline) {
    PageCollector page = new PageCollector(HarnessId.SUPERCODE, query, after);
    homes.find().ifPresent(layout -> list(layout, after, page, deadline));
    return page.toPage();
  }

  @Override
  public void transcript(SessionRow row, TranscriptCollector page, Deadline deadline) {
    Transcripts.read(
        homes.require(),
        row.ref().id(),
        file -> {
          MESSAGES.read(file, page, deadline);
          return page;
        },
        page);
  }

  /** supercode takes a name for a prefix, so it is given the file. */
  @Override
  public ResumeCommand resumeCommand(SessionRow row, Deadline deadline) {
    Path file =
        transcriptFile(row)
            .orElseThrow(
                () ->
                    SessionControlException.of(
                        Reason.NOT_FOUND,
                        Text.quoted(row.ref().id()) + " has no transcript to resume."));
    return Program.locate(context, "supercode")
        .resume(row, "resume", file.toString())
        .environment(homes.require().variablesForAnyShell(context))
        .build();
  }

  @Override
  public Optional<Attempt> prepare(
      SessionVerb verb,
      SessionDoor door,
      SessionMutation mutation,
      Batch batch,
      Deadline deadline) {

    return Optional.of(new NativeAttempt(homes.of(mutation), files, verb, mutation, batch));
  }

  @Override
  public void probe(HarnessInfo.Builder info, Deadline deadline) {
    info.store(homes.require().root().toString());
  }

  private Optional<Path> transcriptFile(SessionRow row) {
    return homes
        .find()
        .flatMap(layout -> Family.read(layout, row.ref().id(), List.of()).member(Layout.TRANSCRIPT))
        .map(Family.Member::path);
  }

  /**
   * As in supercode, a conversation is listed if it has a meta. Only those of the page are read.
   */
  private void list(Layout layout, @Nullable SortKey after, PageCollector page, Deadline deadline) {
    keys.fill(
        page,
        layout,
        after,
        () -> keys(layout, page, deadline),
        name -> {
          deadline.check("listing the native store");
          StoreErrors.orReport(
              () -> offer(listed(layout, name), page), StoreErrors.problemsOf(page));
        });
  }

  private static void offer(Family family, PageCollector page) {
    Meta.read(family)
        .ifPresent(
            meta -> {
              page.offer(family.row(meta));
              Optional.ofNullable(meta.damage()).ifPresent(page::problem);
            });
  }

  private static List<KeySnapshot.Entry<String>> keys(
      Layout layout, PageCollector page, Deadline deadline) {
    List<KeySnapshot.Entry<String>> keys = new ArrayList<>();
    Meta unread = new Meta(Json.object(), null);
    for (String fileName : new FileNames(layout).all()) {
      deadline.check("listing the native store");
      String name = Ownership.stem(fileName, Layout.META).orElse(null);
      if (name != null && !Names.isValid(name)) {
        page.problem(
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
