package dev.sessioncontrol.cli;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.json.internal.JsonMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs the command that the arguments name, and turns what goes wrong into an exit code. */
final class Invocation {
  private final Cli cli;
  private final Terminal terminal;
  private final CommonOptions common;
  private final OutputOptions output = new OutputOptions();
  private final List<String> args;

  Invocation(Cli cli, CommonOptions common, List<String> args) {
    this.cli = cli;
    this.terminal = cli.terminal();
    this.common = common;
    this.args = withHelpAsAnOption(args);
  }

  int run() {
    int exitCode;
    try {
      exitCode = parseAndExecute();
    } finally {
      // The command's control is closed by now, so no harness waits for a slow reader.
      terminal.endPaging();
    }
    terminal.out().flush();
    return terminal.reportLostOutput() ? Cli.exitCode(Reason.Kind.FAILED) : exitCode;
  }

  /** Reads {@code help COMMAND} as {@code COMMAND --help}. */
  private static List<String> withHelpAsAnOption(List<String> args) {
    int index = Grammar.indexOfCommand(args);
    List<String> words = new ArrayList<>(args);
    if (index < args.size() && args.get(index).equals("help")) {
      words.remove(index);
      words.add("--help");
    }
    return words;
  }

  private int parseAndExecute() {
    if (args.equals(List.of("--version"))) {
      return printVersion();
    }
    Optional<String> damage =
        LostLetters.in(args, Platform.current(), System.getProperty("sun.jnu.encoding", ""));
    if (damage.isPresent()) {
      return misused(damage.get());
    }
    try {
      return new Grammar(cli, common, output)
          .parserOf(args)
          .setExecutionStrategy(this::execute)
          .setOut(terminal.out())
          .setErr(terminal.err())
          .setParameterExceptionHandler((error, given) -> misused(explain(error)))
          .setExecutionExceptionHandler((error, command, parsed) -> report(describe(error)))
          .execute(args.toArray(new String[0]));
    } catch (OutOfMemoryError e) {
      return report(
          Checks.failure(
              Reason.DOOR_FAILED,
              Effect.UNKNOWN,
              "Java ran out of memory. Give it a larger heap, with -Xmx.",
              e));
    }
  }

  private int execute(ParseResult parsed) {
    if (common.version) {
      return printVersion();
    }
    List<CommandLine> path = parsed.asCommandLineList();
    if (path.stream().anyMatch(CommandLine::isUsageHelpRequested)) {
      startPaging();
      new Help(cli.display()).of(path.get(path.size() - 1)).forEach(terminal::print);
      return 0;
    }
    if (!parsed.hasSubcommand()) {
      if (common.json) {
        return misused("Missing required subcommand. See `" + Help.TOOL + " --help`.");
      }
      new Help(cli.display()).ofTool().forEach(terminal::note);
      return Cli.exitCode(Reason.Kind.INVALID);
    }
    Subcommand command = Subcommand.named(path.get(1).getCommandName()).orElseThrow();
    // A command that cannot act on another host must not quietly act on this one.
    if (command.kind == Subcommand.Kind.LOCAL && cli.hosts().other().isPresent()) {
      return misused(command.word() + " works on this host only, so it takes no --host.");
    }
    if (output.quiet) {
      terminal.beQuiet();
    }
    if (command.kind == Subcommand.Kind.CHANGE || command.kind == Subcommand.Kind.LOCAL) {
      terminal.rescueResults();
    }
    boolean listsBackups =
        command == Subcommand.BACKUPS && !parsed.subcommand().hasMatchedOption("--discard");
    if (command.kind == Subcommand.Kind.REPORT || listsBackups) {
      startPaging();
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  private void startPaging() {
    if (!output.noPager && !common.json && cli.display().takesCodes()) {
      terminal.startPaging(cli.display(), cli.environment());
    }
  }

  /** Only a jar has a version. */
  private int printVersion() {
    String version =
        Objects.requireNonNullElse(Cli.class.getPackage().getImplementationVersion(), "unknown");
    if (common.json) {
      terminal.json(JsonMap.of("version", version));
    } else {
      terminal.print(Help.TOOL + " " + version);
    }
    return 0;
  }

  private static String explain(ParameterException error) {
    List<String> suggestions =
        error instanceof UnmatchedArgumentException unmatched
            ? unmatched.getSuggestions()
            : List.of();
    // picocli lists an enum's constants as Java spells them.
    Matcher choices =
        Pattern.compile("one of \\[([A-Z_, a-z]+)] \\(case-insensitive\\)")
            .matcher(String.valueOf(error.getMessage()));
    return choices.replaceFirst(found -> "one of " + found.group(1).toLowerCase(Locale.ROOT) + ",")
        + ". "
        + (suggestions.isEmpty() ? "" : "Did you mean " + suggestions.get(0) + "? ")
        + "See `"
        + error.getCommandLine().getCommandSpec().qualifiedName()
        + " --help`.";
  }

  /** Parsing may have stopped before it came to {@code --json}. */
  private int misused(String message) {
    common.json = args.stream().takeWhile(arg -> !arg.equals("--")).anyMatch("--json"::equals);
    return report(Cli.invalid(message));
  }

  private static SessionControlException describe(Exception error) {
    return error instanceof SessionControlException described
        ? described
        : SessionControlException.builder(Reason.DOOR_FAILED, "Unexpected " + error + ".")
            .effect(Effect.UNKNOWN)
            .build();
  }

  private int report(SessionControlException error) {
    cli.output().error(error);
    return Cli.exitCode(error.kind());
  }
}
