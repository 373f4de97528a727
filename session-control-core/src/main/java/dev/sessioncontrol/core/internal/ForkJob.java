package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.internal.verbs.Goal;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A fork, with its source read. */
final class ForkJob extends Job {
  private final Source source;
  private final StoreReader sources;
  private final StoreReader forks;
  private final Allowance allowance;

  private ForkJob(
      SessionMutation mutation,
      Harnesses.Opened target,
      Source source,
      StoreReader sources,
      StoreReader forks,
      Allowance allowance) {
    super(Goal.of(SessionVerb.FORK, mutation), target);
    this.source = source;
    this.sources = sources;
    this.forks = forks;
    this.allowance = allowance;
  }

  /** Takes the mutation as the caller gave it, since its server is the target's. */
  static ForkJob open(
      SessionMutation given,
      Harnesses.Opened origin,
      Harnesses.Opened target,
      Allowance allowance) {
    boolean isHandedOver = !origin.id().equals(target.id());
    Checks.require(
        isHandedOver || given.cwd().isEmpty(), "Only a fork into another harness takes a cwd.");
    SessionMutation reading =
        MutationRules.complete(
            SessionVerb.FORK,
            isHandedOver ? given.toBuilder().baseUrl(null).credentials(null).build() : given,
            origin);
    StoreReader sources = StoreReader.of(origin, reading, allowance.timeout());
    try {
      Source source =
          allowance.apart(
              () -> Source.read(sources, reading.ref().orElseThrow(), given.upTo(), isHandedOver));
      allowance.extendFor(source.row().sizeBytes().orElse(0L));
      if (!isHandedOver) {
        return new ForkJob(reading, target, source, sources, sources, allowance);
      }
      SessionMutation handOver =
          MutationRules.complete(
              SessionVerb.FORK, aimedAt(target.id(), given, source.row()), target);
      return new ForkJob(
          handOver,
          target,
          source,
          sources,
          StoreReader.of(target, handOver, allowance.timeout()),
          allowance);
    } catch (RuntimeException e) {
      sources.close();
      throw e;
    }
  }

  /** Returns the mutation that the other harness gets: no session, and a folder that exists. */
  private static SessionMutation aimedAt(
      HarnessId target, SessionMutation given, SessionRow source) {
    Path cwd =
        given
            .cwd()
            .or(() -> source.cwd().map(folder -> Checks.path("The source's folder", folder)))
            .orElseThrow(
                () -> Checks.badArgument(source.ref() + " names no folder. Give the fork a cwd."));
    Checks.require(
        Files.isDirectory(cwd),
        "There is no folder " + Text.quoted(cwd.toString()) + ". Give the fork a cwd that exists.");
    SessionMutation.Builder aimed =
        SessionMutation.builder(target)
            .cwd(cwd)
            .title(given.title().orElse(null))
            .baseUrl(given.baseUrl().orElse(null))
            .credentials(given.credentials().orElse(null))
            .timeout(given.timeout().orElse(null))
            .expecting(given.expecting().orElse(null))
            .onlyIfUnused(given.onlyIfUnused());
    given.homes().forEach(aimed::home);
    return aimed.build();
  }

  @Override
  Optional<Attempt> prepare(SessionDoor door, Batch batch, Deadline deadline) {
    return opened
        .harness()
        .prepareFork(source, door, goal.mutation(), batch, deadline)
        .map(own -> new ForkAttempt(own, source, forks, allowance));
  }

  @Override
  public void close() {
    sources.close();
    if (!forks.equals(sources)) {
      forks.close();
    }
  }
}
