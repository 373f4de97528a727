package dev.sessioncontrol.cli;

/** The examples of the help, without the tool's name. With it, each fits in 80 columns. */
final class Examples {
  static final String OF_TOOL =
      """
      list                         # the newest, of every agent
      search "retry test"          # find one by a phrase
      show 06fb785a                # read it, by the start of its id
      resume                       # carry on one of this folder's
      usage --sort size            # see what takes the disk
      prune --missing-cwd --trash  # tidy up after old folders
      restore 06fb785a             # bring one back
      """;

  private Examples() {}

  static String of(Subcommand command) {
    return switch (command) {
      case LIST ->
          """
          list --cwd .                   # of this folder
          list --harness claude --newer-than 1w
          list --sort size --limit 10    # the largest
          list --missing-cwd             # whose folder is gone
          list --all --format ref,title  # for a script
          """;
      case SEARCH ->
          """
          search "flaky retry test"
          search TODO --under ~/work --tools
          search deadlock --state all  # archived ones too
          """;
      case SHOW ->
          """
          show 06fb785a                # the newest messages
          show 06fb785a --all --tools  # all of it
          """;
      case RESUME ->
          """
          resume                           # choose among this folder's
          resume --last
          resume 06fb785a
          resume 06fb785a -- --model opus  # words for the harness
          """;
      case EXPORT ->
          """
          export 06fb785a --output chat.html
          export 06fb785a  # Markdown, printed
          """;
      case USAGE ->
          """
          usage --sort size --state all  # what takes the disk
          usage --by model --newer-than 1mo
          """;
      case PRUNE ->
          """
          prune --older-than 6mo --dry-run  # see what would go
          prune --older-than 6mo            # archive it
          prune --missing-cwd --trash       # whose folder is gone
          """;
      case TRASH ->
          """
          trash 06fb785a  # `restore` undoes it
          list --all --cwd . --format ref | session-control trash -
          """;
      case RESTORE ->
          """
          backups  # find it
          restore 06fb785a
          """;
      case ARCHIVE -> "archive 06fb785a 7c1d2e90";
      case UNARCHIVE ->
          """
          list --state archived  # find it
          unarchive 06fb785a
          """;
      case DELETE ->
          """
          delete 06fb785a --dry-run  # see the plan
          delete 06fb785a
          """;
      case BACKUP ->
          """
          backup  # all that changed
          backup 06fb785a
          """;
      case BACKUPS ->
          """
          backups
          backups --older-than 1y --discard
          """;
      case RENAME -> "rename 06fb785a \"Payment timeouts\"";
      case FORK ->
          """
          fork 06fb785a --up-to 10  # its first ten messages
          fork 06fb785a --to codex
          """;
      case NEW -> "new opencode --cwd .";
      case RESET -> "reset openclaw agent:main:main";
      case TERMINALS ->
          """
          terminals launch codex
          terminals list
          """;
      case RUNS -> "runs list";
      case SERVE -> "serve --stdio";
      case DOCTOR ->
          """
          doctor
          doctor codex  # one, installed or not
          """;
      case DOORS ->
          """
          doors
          doors claude  # with reasons
          """;
      case SETUP -> "setup claude-code";
      case COMPLETION ->
          """
          completion bash > ~/.session-control.bash   # then source it
          completion zsh > ~/.zfunc/_session-control  # on your fpath
          """;
    };
  }
}
