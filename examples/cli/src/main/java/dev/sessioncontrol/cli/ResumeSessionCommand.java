package dev.sessioncontrol.cli;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionProblem;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.host.internal.process.PowerShellLine;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Environment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "resume",
    description = "Open a conversation in its harness, in its own folder.",
    sortOptions = false)
final class ResumeSessionCommand implements Callable<Integer> {
  private final Cli cli;

  @Spec private @Nullable CommandSpec spec;

  @Parameters(
      paramLabel = "[HARNESS] [ID] [-- WORD...]",
      hideParamSyntax = true,
      description =
          Naming.HELP_FOR_READING
              + " With no id, choose among this folder's conversations. Words after -- go to the"
              + " harness.")
  private List<String> words = List.of();

  @Option(names = "--last", description = "Take the newest of this folder, and do not ask which.")
  private boolean last;

  @Option(names = "--all", description = "Choose among the conversations of every folder.")
  private boolean all;

  @Option(
      names = "--cwd",
      paramLabel = "DIR",
      description =
          "Run in this folder, as when its own is gone. With no id, and no --all, choose among this"
              + " folder's conversations.")
  private @Nullable Path cwd;

  @Mixin private final Target target = new Target();

  @Option(names = "--print", description = "Print the command, and do not run it. --json does too.")
  private boolean print;

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask if the harness will remove old conversations as it starts.")
  private boolean yes;

  ResumeSessionCommand(Cli cli) {
    this.cli = cli;
  }

  /** A POSIX shell on Windows, such as Git Bash, sets SHELL. */
  static boolean usesPowerShell(Platform platform, Map<String, String> environment) {
    return platform == Platform.WINDOWS && new Environment(environment).variable("SHELL").isEmpty();
  }

  @Override
  public Integer call() {
    ResumeCommand command = command();
    if (cli.hosts().other().isPresent()) {
      command = onItsHost(cli.hosts().other().get(), command);
    }
    if (!cli.json()) {
      command.notices().forEach(cli.terminal()::warn);
    }
    if (print && !cli.json() && usesPowerShell(Platform.current(), cli.environment())) {
      cli.terminal().print(PowerShellLine.of(command));
      return 0;
    }
    if (print || cli.json()) {
      cli.output().resume(command);
      return 0;
    }
    if (!cli.terminal().isInteractive()) {
      throw Cli.invalid("There is no terminal to resume in. Add --print to see the command.");
    }
    boolean losesHistory =
        command.notices().stream().map(Notice::code).anyMatch(Notice.WILL_EXPIRE::equals);
    if (losesHistory && !yes && !cli.terminal().confirm("Resume all the same?")) {
      throw SessionControlException.of(Reason.CANCELLED, "Not confirmed.");
    }
    return Foreground.run(command, cli.environment());
  }

  private ResumeCommand command() {
    Path folder = folder();
    try (SessionControl control = target.open(cli, words)) {
      int own = countOwnWords(control);
      ResumeCommand plain =
          control.resumeCommand(conversation(control, words.subList(0, own), folder));
      return ResumeCommand.builder(plain.program())
          .arguments(withWords(plain.arguments(), words.subList(own, words.size())))
          .cwd(cwd == null ? plain.cwd().orElse(null) : folder.toString())
          .environment(plain.environment())
          .notices(plain.notices())
          .build();
    }
  }

  /** Returns the folder that was named, or else the working one. */
  private Path folder() {
    if (cwd == null) {
      return Path.of("").toAbsolutePath();
    }
    if (cli.hosts().other().isPresent()) {
      Checks.require(cwd.getRoot() != null, "With --host, --cwd must be an absolute path.");
      return cwd;
    }
    Checks.require(Files.isDirectory(cwd), "--cwd must name a folder, and " + cwd + " is none.");
    return cwd.toAbsolutePath();
  }

  /**
   * Returns how many words come before {@code --}. In 0.1.0 that only guarded an id with a leading
   * hyphen, so a harness and an exact id still mean that conversation wherever it stands.
   */
  private int countOwnWords(SessionControl control) {
    List<String> given = requireNonNull(spec).commandLine().getParseResult().originalArgs();
    int own = words.size() - (given.contains("--") ? given.size() - given.indexOf("--") - 1 : 0);
    if (own < 2 && words.size() == 2 && !last && Name.Place.isHarness(control, words.get(0))) {
      Name name = new Name(target.naming(control, words, 1).place(), words.get(1));
      Resolver resolver =
          new Resolver(cli, control, Resolver.Among.STORES, Resolver.Takes.EXACT_IDS);
      return resolver.isUnknown(name.in(Name.Place.harnessOf(words.get(0)))) ? own : 2;
    }
    return own;
  }

  private SessionRef conversation(SessionControl control, List<String> own, Path folder) {
    Naming naming = target.naming(control, own, 1);
    if (!naming.ids().isEmpty()) {
      Checks.require(!last && !all, "Give an id, or --last or --all, not both.");
      return target.toRead(cli, control, own, Resolver.Among.STORES);
    }
    if (!last && !cli.terminal().isInteractive()) {
      throw Cli.invalid("There is no terminal to choose on. Give an id, or --last.");
    }
    SessionQuery.Builder query = naming.place().query().cwd(all ? null : folder);
    List<SessionProblem> problems = new ArrayList<>();
    List<SessionRow> rows =
        last
            ? control.stream(query.limit(1).build(), problems::add).limit(1).toList()
            : control.stream(query.build(), problems::add).toList();
    problems.forEach(cli.text()::problem);
    if (rows.isEmpty()) {
      throw noneIn(folder, problems);
    }
    return (last ? rows.get(0) : Picker.pick(cli, rows)).ref();
  }

  private SessionControlException noneIn(Path folder, List<SessionProblem> problems) {
    Optional<Reason> failure =
        problems.stream().flatMap(each -> each.failure().stream()).findFirst();
    return SessionControlException.of(
        failure.orElse(Reason.NOT_FOUND),
        (failure.isPresent() ? "The harnesses that could be read have" : "There is")
            + " no conversation to resume"
            + (all ? "." : " in " + folder + ". --all looks in every folder."));
  }

  /**
   * Adds the user's words. After a {@code --} of the command's own they could not be options, so
   * that is left out where it guards nothing.
   */
  private static List<String> withWords(List<String> arguments, List<String> more) {
    List<String> joined = new ArrayList<>(arguments);
    int guard = joined.indexOf("--");
    if (!more.isEmpty()
        && guard >= 0
        && joined.stream().skip(guard + 1L).noneMatch(word -> word.startsWith("-"))) {
      joined.remove(guard);
    }
    joined.addAll(more);
    return joined;
  }

  /** The program and the folder are another host's, so the command is never run here as it is. */
  private ResumeCommand onItsHost(String host, ResumeCommand there) {
    Optional<ResumeCommand> here = cli.hosts().file().inTerminal(host, there);
    if (here.isEmpty() && !print && !cli.json()) {
      throw Cli.invalid(
          "The hosts file gives "
              + host
              + " no terminal. Add one, or use --print and run that there.");
    }
    return here.orElse(there);
  }
}
