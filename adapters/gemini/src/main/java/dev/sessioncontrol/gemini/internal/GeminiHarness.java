package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.LiveConnection;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.Expiry;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Joins Gemini CLI's store and its doors. */
public final class GeminiHarness extends AbstractHarness<GeminiHome> {
  static final String NAME = "Gemini CLI";

  private static final Pattern ID = Pattern.compile("[A-Za-z0-9_-]{1,200}");

  private final GeminiStore.Memory memory = new GeminiStore.Memory();

  /** The version is taken from the package, because Gemini CLI takes seconds to start. */
  public GeminiHarness(HarnessContext context) {
    super(
        HarnessProgram.ofPackage(
            context, "gemini", "@google/gemini-cli"::equals, GeminiHome.VARIABLE),
        GeminiHome.VARIABLE);
  }

  static boolean isId(String text) {
    return ID.matcher(text).matches();
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(ref, GeminiHarness::isId, "made of letters, digits, hyphens and underscores");
  }

  @Override
  protected Optional<GeminiHome> locate(StoreAddress address) {
    return GeminiHome.locate(context, address.localHome());
  }

  @Override
  protected Optional<SessionRow> findIn(GeminiHome home, SessionRef ref, Deadline deadline) {
    GeminiStore store = new GeminiStore(home, memory, deadline);
    return store.current(ref.id()).map(store::row);
  }

  @Override
  protected void listIn(GeminiHome home, PageRequest request) {
    new GeminiStore(home, memory, request.deadline()).list(request);
  }

  @Override
  protected Optional<Attempt> attempt(Change<GeminiHome> change, Deadline deadline) {
    return Optional.of(new GeminiAttempt(change, memory, new DeleteDoor(change)));
  }

  @Override
  protected Optional<Attempt> fork(
      Change<GeminiHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(new GeminiFork(change, source, memory));
  }

  @Override
  protected Optional<Attempt> handOver(
      Change<GeminiHome> change, ForkSource source, Deadline deadline) {
    return fork(change, source, deadline);
  }

  @Override
  protected Optional<Attempt> restore(
      Change<GeminiHome> change, BackupContents backup, Deadline deadline) {
    return Optional.of(new GeminiRestore(change, backup, memory));
  }

  @Override
  protected void partsIn(GeminiHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    new ChatParts(home, new GeminiStore(home, memory, deadline), parts).collect(row.ref());
  }

  @Override
  protected ConversationReader conversationIn(GeminiHome home, SessionRow row, Deadline deadline) {
    GeminiStore store = new GeminiStore(home, memory, deadline);
    return store.open(store.current(row.ref().id()).orElseThrow(() -> Refs.gone(row.ref())));
  }

  @Override
  protected ResumeCommand.Builder resumeIn(GeminiHome home, SessionRow row, Deadline deadline) {
    String id = row.ref().id();
    if (row.parent().isPresent()) {
      throw noResume("it is a subagent's. Resume " + row.parent().get().id());
    }
    if (row.cwd().isEmpty()) {
      throw noResume("the store does not record its folder. Run gemini --resume in that folder");
    }
    if (id.equals("latest")) {
      throw noResume("it takes the id for \"the newest one\". Pick it with /resume");
    }
    if (!home.canBeResumedIn()) {
      throw noResume("its home is not named .gemini. Rename that folder");
    }
    ResumeCommand.Builder command =
        id.startsWith("-")
            ? program.locate().resume(row, "--resume=" + id)
            : program.locate().resume(row, "--resume", id);
    return command.notices(Expiry.notices(NAME, () -> expiry(home, row, deadline)));
  }

  @Override
  protected Optional<LiveConnection> startIn(GeminiHome home, Path cwd, Deadline deadline) {
    return Optional.of(
        LiveChat.start(program, home, new GeminiStore(home, memory, deadline), cwd, deadline));
  }

  /** A restore runs no program, and only a delete needs a named pipe. */
  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    try {
      probeProgram(info, deadline);
    } catch (SessionControlException e) {
      info.closed(SessionVerb.DELETE, e.getMessage()).closed(SessionVerb.FORK, e.getMessage());
      return;
    }
    try {
      GateFile.maker(context);
    } catch (SessionControlException e) {
      info.closed(SessionVerb.DELETE, e.getMessage());
    }
  }

  private Expiry expiry(GeminiHome home, SessionRow resumed, Deadline deadline) {
    return Retention.of(new GeminiSettings(home, resumed.cwd().orElseThrow()))
        .map(rule -> rule.onResuming(new GeminiStore(home, memory, deadline), resumed.ref()))
        .orElse(Expiry.NONE);
  }

  private static SessionControlException noResume(String why) {
    return SessionControlException.of(
        Reason.NO_DOOR, "Gemini CLI cannot be told to resume this conversation: " + why + ".");
  }
}
