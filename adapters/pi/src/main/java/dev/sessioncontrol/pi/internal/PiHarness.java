package dev.sessioncontrol.pi.internal;

import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.nio.file.Path;
import java.util.Optional;

/** Joins pi's store and its one door. */
public final class PiHarness extends AbstractHarness<PiHome> {
  private final PiStore store = new PiStore();

  /** The version is taken from pi's package, because 0.73 prints none to a pipe. */
  public PiHarness(HarnessContext context) {
    super(
        HarnessProgram.ofPackage(
            context, "pi", name -> name.endsWith("/pi-coding-agent"), PiHome.HOME_VARIABLE),
        PiHome.HOME_VARIABLE);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(
        ref,
        SessionFile::isId,
        "a UUID, or letters and digits with dots, hyphens and underscores between them");
  }

  @Override
  protected Optional<PiHome> locate(StoreAddress address) {
    return PiHome.locate(context, address.localHome());
  }

  @Override
  protected Optional<SessionRow> findIn(PiHome home, SessionRef ref, Deadline deadline) {
    return store.filesOf(home, ref.id(), deadline).stream()
        .findFirst()
        .map(file -> store.row(file, deadline));
  }

  @Override
  protected void listIn(PiHome home, PageRequest request) {
    store.list(home, request);
  }

  @Override
  protected Optional<Attempt> attempt(Change<PiHome> change, Deadline deadline) {
    return Optional.of(new PiAttempt(change));
  }

  @Override
  protected ConversationReader conversationIn(PiHome home, SessionRow row, Deadline deadline) {
    return PiTranscript.open(fileOf(home, row, deadline));
  }

  /** It names the file: pi takes an id for a prefix, and offers to fork from another folder. */
  @Override
  protected ResumeCommand.Builder resumeIn(PiHome home, SessionRow row, Deadline deadline) {
    return program.locate().resume(row, "--session", fileOf(home, row, deadline).toString());
  }

  private Path fileOf(PiHome home, SessionRow row, Deadline deadline) {
    return store.filesOf(home, row.ref().id(), deadline).stream()
        .findFirst()
        .orElseThrow(() -> Refs.gone(row.ref()))
        .path();
  }
}
