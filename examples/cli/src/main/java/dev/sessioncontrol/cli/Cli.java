package dev.sessioncontrol.cli;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.Effect;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.host.internal.files.UserFolders;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.supervisor.Supervisor;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root command: the options that all share, and the turning of errors into exit codes. */
@Command(
    name = "session-control",
    description =
        "Lists, searches and changes the conversations of AI coding agents, and proves each"
            + " change.",
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Success", "1:Failed", "2:Invalid request, or not found", "3:Not supported"})
final class Cli {
  private static final Pattern TOKEN_VARIABLE =
      Pattern.compile("SESSION_CONTROL_(?!LAUNCH_TOKEN)([A-Z][A-Z0-9_]*)_TOKEN");

  private static final List<String> COMMANDS =
      List.of(
          "doors",
          "doctor",
          "list",
          "search",
          "usage",
          "show",
          "export",
          "resume",
          "archive",
          "unarchive",
          "trash",
          "delete",
          "rename",
          "new",
          "reset",
          "fork",
          "prune",
          "backup",
          "backups",
          "restore",
          "setup",
          "serve",
          "terminals",
          "runs");

  private static final Set<String> LOCAL_ONLY = Set.of("setup", "serve", "terminals", "runs");
  private static final Set<String> READ_ONLY =
      Set.of("doors", "doctor", "list", "search", "usage", "show", "export", "resume");

  private final Terminal terminal;
  private final Hosts hosts;
  private final Map<String, String> environment;
  private final @Nullable String serverToken;
  private final Supplier<LocalSessionControl.Builder> builders;
  private boolean usesCache = true;
  private boolean isDoctor;
  private @Nullable AgentsFile agents;
  private @Nullable Display display;

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON, in UTF-8.")
  private boolean json;

  @Option(
      names = "--timeout",
      scope = ScopeType.INHERIT,
      paramLabel = "TIME",
      description = "Limit each step, as in 90s or 5m. Default: 30s.")
  private @Nullable Duration timeout;

  @Option(
      names = {"-h", "--help"},
      scope = ScopeType.INHERIT,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  Cli(
      Terminal terminal,
      Map<String, String> environment,
      Supplier<LocalSessionControl.Builder> builders) {
    this.terminal = terminal;
    // No harness, and so no agent, is given the token that lets a caller into the server.
    this.environment = new HashMap<>(environment);
    this.serverToken = this.environment.remove(ServeCommand.TOKEN_VARIABLE);
    this.hosts = new Hosts(environment);
    this.builders = builders;
  }

  int run(String... args) {
    int exitCode = parseAndExecute(args);
    terminal.out().flush();
    return terminal.reportLostOutput() ? exitCode(Reason.Kind.FAILED) : exitCode;
  }

  private int parseAndExecute(String[] args) {
    CommandLine commandLine =
        withCommands(args)
            .registerConverter(Duration.class, Converters::duration)
            .registerConverter(URI.class, Converters::url)
            .setCaseInsensitiveEnumValuesAllowed(true)
            // A title that starts with @ is a title, not a file to read arguments from.
            .setExpandAtFiles(false)
            .setExecutionStrategy(this::execute)
            .setOut(terminal.out())
            .setErr(terminal.err())
            .setParameterExceptionHandler((error, given) -> misused(error, given))
            .setExecutionExceptionHandler((error, command, parsed) -> report(describe(error)));
    if (args.length == 0) {
      commandLine.usage(terminal.err());
      return exitCode(Reason.Kind.INVALID);
    }
    if (Stream.of(args).anyMatch(arg -> arg.contains("\uFFFD"))) {
      json = asksForJson(args);
      return report(
          invalid(
              "An argument has characters that this locale cannot read. Set LC_ALL=C.UTF-8 and try"
                  + " again."));
    }
    try {
      return commandLine.execute(args);
    } catch (OutOfMemoryError e) {
      return report(
          Checks.failure(
              Reason.DOOR_FAILED,
              Effect.UNKNOWN,
              "Java ran out of memory. Give it a larger heap, with -Xmx.",
              e));
    }
  }

  /** A command that cannot act on another host must not quietly act on this one. */
  private int execute(CommandLine.ParseResult parsed) {
    String name = parsed.hasSubcommand() ? parsed.subcommand().commandSpec().name() : "";
    if (hosts.other().isPresent() && LOCAL_ONLY.contains(name)) {
      return report(invalid(name + " works on this host only, so it takes no --host."));
    }
    isDoctor = name.equals("doctor");
    if (!READ_ONLY.contains(name)) {
      terminal.rescueResults();
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  /** Reading a command's annotations takes time, so only the one that is named is built. */
  private CommandLine withCommands(String[] args) {
    CommandLine root = new CommandLine(this);
    String named =
        Stream.of(args)
            .dropWhile("--json"::equals)
            .findFirst()
            .filter(COMMANDS::contains)
            .orElse(null);
    if (named == null || !LOCAL_ONLY.contains(named)) {
      root.addMixin("hosts", hosts).addMixin("quiet", new Quiet(terminal));
    }
    for (String name : named == null ? COMMANDS : List.of(named)) {
      root.addSubcommand(command(name));
    }
    return root;
  }

  private Object command(String name) {
    return switch (name) {
      case "doors" -> new DoorsCommand(this);
      case "doctor" -> new DoctorCommand(this);
      case "list" -> new ListCommand(this);
      case "search" -> SearchCommand.of(this);
      case "usage" -> new UsageCommand(this);
      case "show" -> new ShowCommand(this);
      case "export" -> new ExportCommand(this);
      case "resume" -> new ResumeSessionCommand(this);
      case "archive" -> new BatchCommand.Archive(this);
      case "unarchive" -> new BatchCommand.Unarchive(this);
      case "trash" -> new BatchCommand.Trash(this);
      case "delete" -> new BatchCommand.Delete(this);
      case "rename" -> new RenameCommand(this);
      case "new" -> new StartCommand.New(this);
      case "reset" -> new StartCommand.Reset(this);
      case "fork" -> new ForkCommand(this);
      case "prune" -> new PruneCommand(this);
      case "backup" -> new BackupCommand(this);
      case "backups" -> new BackupsCommand(this);
      case "restore" -> new RestoreCommand(this);
      case "setup" -> new SetupCommand(this);
      case "serve" -> new ServeCommand(this);
      case "terminals" -> new TerminalsCommand(this);
      case "runs" -> new RunsCommand(this);
      default -> throw new IllegalArgumentException(name);
    };
  }

  Terminal terminal() {
    return terminal;
  }

  /** Asks the terminal for its size once, and only if a command needs it. */
  Display display() {
    if (display == null) {
      display = Display.of(terminal, environment);
    }
    return display;
  }

  Map<String, String> environment() {
    return environment;
  }

  Optional<String> serverToken() {
    return Optional.ofNullable(serverToken);
  }

  Hosts hosts() {
    return hosts;
  }

  Optional<Duration> timeout() {
    return Optional.ofNullable(timeout);
  }

  boolean json() {
    return json;
  }

  Output output() {
    return json ? new JsonOutput(terminal) : text();
  }

  TextOutput text() {
    return new TextOutput(terminal, environment);
  }

  /** Has the controls that are opened from now on neither read nor write the search cache. */
  void leaveCacheAlone() {
    usesCache = false;
  }

  SessionControl open() {
    return hosts
        .other()
        .map(name -> hosts.open(name, timeout()))
        .orElseGet(() -> builder().build());
  }

  SessionControl open(HarnessId harness, @Nullable URI baseUrl) {
    if (baseUrl != null && hosts.other().isPresent()) {
      throw invalid("--base-url cannot be used with --host: a host knows its own servers.");
    }
    return baseUrl == null ? open() : builder().endpoint(harness, baseUrl).build();
  }

  Supervisor supervisor() {
    Supervisor.Builder builder = Supervisor.builder(environment);
    return (timeout == null ? builder : builder.timeout(timeout)).build();
  }

  /** Asks the user, and returns why the command may not go on, if it may not. */
  Optional<SessionControlException> ask(String question, String toDo) {
    if (!terminal.isInteractive()) {
      return Optional.of(
          invalid("There is no terminal to ask on. Add --yes to " + toDo + " without asking."));
    }
    return terminal.confirm(question)
        ? Optional.empty()
        : Optional.of(SessionControlException.of(Reason.CANCELLED, "Not confirmed."));
  }

  /** Goes on only if the user agrees. */
  void confirm(String question, String toDo) {
    Optional<SessionControlException> refusal = ask(question, toDo);
    if (refusal.isPresent()) {
      throw refusal.get();
    }
  }

  static SessionControlException invalid(String message) {
    return SessionControlException.of(Reason.BAD_ARGUMENT, message);
  }

  static int exitCode(Reason.Kind kind) {
    return switch (kind) {
      case FAILED -> 1;
      case INVALID -> 2;
      case UNSUPPORTED -> 3;
    };
  }

  private LocalSessionControl.Builder builder() {
    LocalSessionControl.Builder builder = builders.get().environment(environment);
    cacheFolder().ifPresent(builder::cacheFolder);
    agents().adapters().forEach(builder::addAdapter);
    // A token comes from the environment, since anyone on the machine can read an argument.
    environment.forEach(
        (name, value) -> {
          Matcher variable = TOKEN_VARIABLE.matcher(name);
          if (variable.matches() && !value.isBlank()) {
            builder.credentials(
                HarnessId.of(variable.group(1).toLowerCase(Locale.ROOT).replace('_', '-')),
                Credentials.bearer(value));
          }
        });
    return timeout == null ? builder : builder.timeout(timeout);
  }

  /** Reads the file once, and warns of the agents that cannot be used. */
  private AgentsFile agents() {
    if (agents == null) {
      agents = AgentsFile.ofUser(environment);
      List<String> leftOut = agents.leftOut();
      if (isDoctor) {
        leftOut.forEach(why -> terminal.note("warning: " + why));
      } else if (!leftOut.isEmpty()) {
        terminal.note("warning: Some of the editors' agents are left out. `doctor` says why.");
      }
    }
    return agents;
  }

  /** Every command has it, so that a delete drops its entry. Only a search creates it. */
  private Optional<Path> cacheFolder() {
    try {
      return usesCache ? new UserFolders(environment).ownCache() : Optional.empty();
    } catch (SessionControlException e) {
      // The variable names no path, and no command needs a cache.
      return Optional.empty();
    }
  }

  private int misused(ParameterException error, String[] args) {
    json = asksForJson(args);
    List<String> suggestions =
        error instanceof UnmatchedArgumentException unmatched
            ? unmatched.getSuggestions()
            : List.of();
    return report(
        invalid(
            error.getMessage()
                + ". "
                + (suggestions.isEmpty() ? "" : "Did you mean " + suggestions.get(0) + "? ")
                + "See `"
                + error.getCommandLine().getCommandSpec().qualifiedName()
                + " --help`."));
  }

  private static boolean asksForJson(String[] args) {
    return Stream.of(args).takeWhile(arg -> !arg.equals("--")).anyMatch("--json"::equals);
  }

  private static SessionControlException describe(Exception error) {
    return error instanceof SessionControlException described
        ? described
        : SessionControlException.builder(Reason.DOOR_FAILED, "Unexpected " + error + ".")
            .effect(Effect.UNKNOWN)
            .build();
  }

  private int report(SessionControlException error) {
    output().error(error);
    return exitCode(error.kind());
  }
}
