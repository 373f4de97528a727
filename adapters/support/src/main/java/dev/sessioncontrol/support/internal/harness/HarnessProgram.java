package dev.sessioncontrol.support.internal.harness;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.files.ScratchHome;
import dev.sessioncontrol.host.internal.process.ChildProcesses;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.internal.Version;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.process.Node;
import dev.sessioncontrol.support.internal.store.FileMemo;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A harness's installed program: finds it, learns its version, and owns the processes that are
 * started for the harness. Thread-safe.
 */
public class HarnessProgram implements AutoCloseable {
  protected final HarnessContext context;
  private final String name;
  private final List<String> homeVariables;
  private final ChildProcesses processes = new ChildProcesses();
  private volatile FileMemo<Optional<Version>> versions = new FileMemo<>();

  /**
   * Describes a program without looking for it yet.
   *
   * @param homeVariables those that are pointed at a scratch folder while the program is asked
   *     about itself, since even that makes some write to their home
   */
  public HarnessProgram(HarnessContext context, String name, String... homeVariables) {
    this.context = context;
    this.name = name;
    this.homeVariables = List.of(homeVariables);
  }

  /** Does the same for an npm package's launcher, whose manifest gives the version with no Node. */
  public static HarnessProgram ofPackage(
      HarnessContext context, String name, Predicate<String> isPackage, String... homeVariables) {
    return new HarnessProgram(context, name, homeVariables) {
      @Override
      public Optional<Version> version(Deadline deadline) {
        return Node.packageVersion(locate(), isPackage).or(() -> super.version(deadline));
      }
    };
  }

  public final HarnessId harness() {
    return context.harness();
  }

  public final ChildProcesses processes() {
    return processes;
  }

  /** Finds the program, or throws {@code NOT_INSTALLED}. */
  public Program locate() {
    return Program.locate(context, name);
  }

  /**
   * Finds the program for a door. A harness some of whose releases are unsafe refuses them here.
   */
  public Program usable(Deadline deadline) {
    return locate();
  }

  /**
   * Does as {@link #usable} for a harness whose releases before one are refused, as is one that
   * states no version.
   *
   * @param advice says how to get a later one
   */
  protected final Program locateSince(
      Version oldest, String harness, String advice, Deadline deadline) {
    Optional<Version> version = version(deadline);
    if (version.filter(known -> !known.isBefore(oldest)).isEmpty()) {
      throw SessionControlException.of(
          Reason.TOO_OLD,
          "%s %s older than %s, the first whose doors are tested. %s"
              .formatted(
                  harness,
                  version
                      .map(known -> known + " is")
                      .orElse("does not say its version, so it may be"),
                  oldest,
                  advice));
    }
    return locate();
  }

  /**
   * Returns the version. It is asked for once, for as long as the program's file stays the same.
   */
  public Optional<Version> version(Deadline deadline) {
    Program program = locate();
    return versions
        .get(program.path(), path -> askVersion(program, deadline))
        .orElseGet(() -> askVersion(program, deadline));
  }

  /** Has the version asked for anew. A version manager's launcher stays the same in an upgrade. */
  public final void forgetVersion() {
    versions = new FileMemo<>();
  }

  protected Optional<Version> askVersion(Program program, Deadline deadline) {
    return Version.find(ask(program, "--version", deadline));
  }

  /** Returns what the program prints for a flag such as {@code --help}. */
  protected final String ask(Program program, String flag, Deadline deadline) {
    return ask(program, flag, homeVariables, deadline);
  }

  /** Does the same with other variables pointed at the scratch folder. */
  protected final String ask(
      Program program, String flag, List<String> variables, Deadline deadline) {
    return ask(program, flag, variables, Map.of(), deadline);
  }

  /** Does the same with further variables, such as one that turns a check for updates off. */
  protected final String ask(
      Program program,
      String flag,
      List<String> variables,
      Map<String, String> settings,
      Deadline deadline) {
    try (ScratchHome home = ScratchHome.create()) {
      Map<String, String> environment = new HashMap<>(context.environment());
      environment.putAll(settings);
      variables.forEach(variable -> environment.put(variable, home.folder().toString()));
      if (variables.contains("HOME")) {
        // On Windows a program goes by this one.
        environment.replace("USERPROFILE", home.folder().toString());
      }
      ChildProcesses.Exit exit =
          processes.run(new Command(program, List.of(flag), environment, home.folder()), deadline);
      if (exit.code() != 0) {
        throw SessionControlException.of(
            Reason.DOOR_FAILED,
            "`%s %s` exited with %s, so its installation needs mending: %s"
                .formatted(program.word(), flag, exit.code(), Text.excerpt(exit.stderr())));
      }
      return exit.stdout();
    } catch (IOException e) {
      throw Checks.failure(
          Reason.DOOR_FAILED, "No temporary folder could be made: " + FileErrors.why(e) + ".", e);
    }
  }

  @Override
  public final void close() {
    processes.close();
  }
}
