package dev.sessioncontrol.cli;

import java.util.List;
import picocli.CommandLine.Option;

/** The option that chooses which fields of each conversation are printed. */
final class Format {
  @Option(
      names = "--format",
      paramLabel = "FIELDS",
      split = ",",
      hideParamSyntax = true,
      description =
          "Only these, as in id,title; in a pipe, between tabs. Of: ref, harness, profile, id,"
              + " title, cwd, created, updated, size, state, pinned, parent, model, branch.")
  private List<Field> fields = List.of();

  /** Returns the fields, which are none for the usual ones. */
  List<Field> fields(Cli cli, Paging paging) {
    if (!fields.isEmpty() && (cli.json() || paging.wantsEveryHost())) {
      throw Cli.invalid("--format cannot be used with --json or --all-hosts.");
    }
    return fields;
  }
}
