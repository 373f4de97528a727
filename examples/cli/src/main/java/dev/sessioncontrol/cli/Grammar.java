package dev.sessioncontrol.cli;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;

/** Builds the parser, with no more commands than the arguments need. */
record Grammar(Cli cli, CommonOptions common, OutputOptions output) {
  private static final Set<String> TAKE_A_VALUE = Set.of("--timeout", "--host", "--hosts-file");

  /** Returns where the command is among the arguments, or their number if there is none. */
  static int indexOfCommand(List<String> args) {
    int index = 0;
    while (index < args.size() && args.get(index).startsWith("-")) {
      index += TAKE_A_VALUE.contains(args.get(index)) ? 2 : 1;
    }
    return Math.min(index, args.size());
  }

  CommandLine parserOf(List<String> args) {
    int index = indexOfCommand(args);
    if (index == args.size()) {
      return parser(List.of(), true);
    }
    // A word that is no command is compared with them all, for a suggestion.
    return Subcommand.named(args.get(index))
        .map(
            command ->
                parser(
                    List.of(command),
                    command.kind != Subcommand.Kind.LOCAL
                        || !args.subList(0, index).stream().allMatch("--json"::equals)))
        .orElseGet(() -> parser(List.of(Subcommand.values()), true));
  }

  private CommandLine parser(List<Subcommand> commands, boolean ofConversations) {
    CommandLine root = new CommandLine(common);
    if (ofConversations) {
      root.addMixin("hosts", cli.hosts()).addMixin("output", output);
    }
    commands.forEach(command -> root.addSubcommand(command.create(cli)));
    return root.registerConverter(Duration.class, Converters::duration)
        .registerConverter(URI.class, Converters::url)
        .setCaseInsensitiveEnumValuesAllowed(true)
        // A title that starts with @ is a title, not a file to read arguments from.
        .setExpandAtFiles(false);
  }
}
