package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import java.net.URI;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What every changing command does: plan, ask where there is no way back, run and report. */
abstract class MutationCommand implements Callable<Integer> {
  private final Cli cli;
  private final SessionVerb verb;

  @Parameters(
      index = "0",
      paramLabel = "HARNESS",
      description = "Such as codex, opencode or supercode.")
  private String harness = "";

  @Option(names = "--dry-run", description = "Show the plan, and change nothing.")
  private boolean dryRun;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask before a change that cannot be undone.")
  private boolean yes;

  @Option(
      names = "--when-busy",
      paramLabel = "ACTION",
      description = "refuse (the default), stop or proceed.")
  private WhenBusy whenBusy = WhenBusy.REFUSE;

  @Option(
      names = "--profile",
      paramLabel = "PROFILE",
      description = "The profile that holds the conversation.")
  private @Nullable String profile;

  @Option(names = "--base-url", paramLabel = "URL", description = "The harness's running server.")
  private @Nullable URI baseUrl;

  MutationCommand(Cli cli, SessionVerb verb) {
    this.cli = cli;
    this.verb = verb;
  }

  /** Returns the mutations to make, each built from a builder that has the shared options. */
  abstract List<SessionMutation> mutations(Supplier<SessionMutation.Builder> base);

  @Override
  public final Integer call() {
    HarnessId id = HarnessId.of(harness);
    List<SessionMutation> given =
        mutations(() -> SessionMutation.builder(id).profile(profile).whenBusy(whenBusy));
    Output output = cli.output();
    // The server is that of the harness which changes, and for a hand-over that is the other one.
    try (SessionControl control = cli.open(given.get(0).to().orElse(id), baseUrl)) {
      List<SessionMutation> mutations =
          given.stream().map(mutation -> connected(control, mutation)).toList();
      Changes changes = new Changes(cli, control, verb);
      if (dryRun) {
        return changes.report(control.planAll(verb, mutations), output::plan);
      }
      return changes.report(
          destroys(mutations)
              ? changes.runAsAgreed(yes, control.planAll(verb, mutations))
              : changes.run(mutations),
          output::outcome);
    }
  }

  /** Opens a connection where no other door would do. The control closes it. */
  private SessionMutation connected(SessionControl control, SessionMutation mutation) {
    boolean onlyLive =
        control.supports(mutation.harness(), verb)
            && control.doors(mutation.harness(), verb).stream()
                .allMatch(door -> door.kind() == SessionDoor.Kind.LIVE);
    return mutation
        .ref()
        .filter(ref -> onlyLive)
        .map(ref -> mutation.toBuilder().connection(control.connect(ref)).build())
        .orElse(mutation);
  }

  /** A {@code new} that names a conversation or a surface is a reset by another name. */
  private boolean destroys(List<SessionMutation> mutations) {
    return switch (verb) {
      case DELETE, RESET -> true;
      case NEW ->
          mutations.stream()
              .anyMatch(mutation -> mutation.session().or(mutation::surface).isPresent());
      case ARCHIVE, UNARCHIVE, RENAME, FORK, RESTORE -> false;
    };
  }
}
