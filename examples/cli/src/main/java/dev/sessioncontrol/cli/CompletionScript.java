package dev.sessioncontrol.cli;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.internal.BuiltIn;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Writes a shell's completion from the parser's own commands and options. The script holds them
 * all, so that a Tab starts no JVM.
 */
record CompletionScript(Grammar grammar) {
  enum Shell {
    BASH,
    ZSH
  }

  /** Both shells read this. It sets {@code offer} to some words, or to DIR or FILE. */
  private static final String OFFER =
      """
      _session_control_offer() {
        local current="$1" command="" option="" has_argument="" word names options takes
        shift
        for word in "$@"; do
          if [ "$word" = -- ]; then
            offer=""
            return
          elif [ "$word" = = ]; then
            continue
          elif [ -n "$option" ]; then
            option=""
          elif _session_control_knows "$command $word"; then
            case "$word" in
              -*) option="$word" ;;
              *) command="$command $word" ;;
            esac
          elif [ "${word#-}" = "$word" ]; then
            has_argument=yes
          fi
        done
        _session_control_knows "$command${option:+ $option}"
        if [ -n "$option" ]; then
          offer="$takes"
        elif [ "${current#-}" != "$current" ]; then
          offer="$options"
        elif [ -z "$has_argument" ]; then
          offer="$names"
        fi
      }
      """;

  private static final String BASH =
      """
      _session_control() {
        local current="${COMP_WORDS[COMP_CWORD]}" offer=""
        [ "$current" = = ] && current=""
        _session_control_offer "$current" "${COMP_WORDS[@]:1:COMP_CWORD-1}"
        COMPREPLY=()
        case "$offer" in
          DIR) compopt -o dirnames 2>/dev/null ;;
          FILE) compopt -o default 2>/dev/null ;;
          *) COMPREPLY=($(compgen -W "$offer" -- "$current")) ;;
        esac
      }
      complete -F _session_control session-control
      """;

  private static final String ZSH =
      """
      _session-control() {
        local offer=""
        local -a before=("${(@)words[2,CURRENT-1]}")
        compset -P 1 '--*=' && before+=("${IPREFIX%=}")
        _session_control_offer "$PREFIX" "${before[@]}"
        case "$offer" in
          DIR) _files -/ ;;
          FILE) _files ;;
          *) compadd -- ${=offer} ;;
        esac
      }
      # From fpath this file is the function's first call. Otherwise it was sourced.
      if [ "${funcstack[1]}" = _session-control ]; then
        _session-control "$@"
      else
        compdef _session-control session-control
      fi
      """;

  String text(Shell shell) {
    List<String> cases = new ArrayList<>();
    CommandSpec root = grammar.parserOf(List.of()).getCommandSpec();
    addCases(cases, "", root, Stream.of(Subcommand.values()).map(Subcommand::word));
    for (Subcommand command : Subcommand.values()) {
      addCommands(cases, "", grammar.parserOf(List.of(command.word())));
    }
    String knows =
        "_session_control_knows() {\n  case \"$1\" in\n"
            + String.join("", cases)
            + "    *) return 1 ;;\n  esac\n}\n";
    return switch (shell) {
      case BASH -> knows + OFFER + BASH;
      case ZSH -> "#compdef " + Help.TOOL + "\n" + knows + OFFER + ZSH;
    };
  }

  private static void addCommands(List<String> cases, String path, CommandLine parent) {
    parent
        .getSubcommands()
        .forEach(
            (name, command) -> {
              CommandSpec spec = command.getCommandSpec();
              Stream<String> first =
                  spec.positionalParameters().stream().limit(1).map(CompletionScript::values);
              addCases(
                  cases,
                  path + " " + name,
                  spec,
                  Stream.concat(spec.subcommands().keySet().stream(), first));
              addCommands(cases, path + " " + name, command);
            });
  }

  /** Adds a case for the command, and one for each of its options that takes a value. */
  private static void addCases(
      List<String> cases, String path, CommandSpec spec, Stream<String> words) {
    List<OptionSpec> options = spec.options().stream().filter(option -> !option.hidden()).toList();
    cases.add(
        "    '%s') names='%s' options='%s' ;;\n"
            .formatted(path, spaced(words), spaced(options.stream().map(OptionSpec::longestName))));
    for (OptionSpec option : options) {
      if (option.arity().max() > 0) {
        for (String name : option.names()) {
          cases.add("    '%s %s') takes='%s' ;;\n".formatted(path, name, values(option)));
        }
      }
    }
  }

  private static String values(ArgSpec argument) {
    if (argument.paramLabel().contains("HARNESS")) {
      return spaced(BuiltIn.HARNESSES.stream().map(HarnessId::value).sorted());
    }
    if (argument.type() == Path.class) {
      return argument.paramLabel().equals("DIR") ? "DIR" : "FILE";
    }
    List<String> choices = new ArrayList<>();
    if (argument.completionCandidates() != null) {
      argument.completionCandidates().forEach(choices::add);
    }
    return spaced(choices.stream()).toLowerCase(Locale.ROOT);
  }

  private static String spaced(Stream<String> words) {
    return words.collect(Collectors.joining(" "));
  }
}
