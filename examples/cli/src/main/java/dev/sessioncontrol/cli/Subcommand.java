package dev.sessioncontrol.cli;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The commands, in the order of the help. Reading a command's annotations takes time, so what is
 * needed before one is built is here.
 */
enum Subcommand {
  LIST(Group.EVERYDAY, Kind.REPORT, "List conversations, newest first"),
  SEARCH(Group.EVERYDAY, Kind.REPORT, "Find conversations by what was said"),
  SHOW(Group.EVERYDAY, Kind.REPORT, "Read a conversation"),
  RESUME(Group.EVERYDAY, Kind.READ, "Carry a conversation on in its harness"),
  EXPORT(Group.EVERYDAY, Kind.READ, "Save a conversation as Markdown, HTML or JSON lines"),
  USAGE(Group.EVERYDAY, Kind.REPORT, "See what takes the disk and the tokens"),
  PRUNE(Group.TIDY, Kind.CHANGE, "Archive, trash or delete all that is old or has no folder"),
  TRASH(Group.TIDY, Kind.CHANGE, "Remove conversations, and keep a backup of each"),
  RESTORE(Group.TIDY, Kind.CHANGE, "Bring a conversation back from a backup"),
  ARCHIVE(Group.TIDY, Kind.CHANGE, "Move conversations out of the active list"),
  UNARCHIVE(Group.TIDY, Kind.CHANGE, "Move them back"),
  DELETE(Group.TIDY, Kind.CHANGE, "Remove conversations for good"),
  BACKUP(Group.TIDY, Kind.CHANGE, "Copy conversations, to outlast a harness's own clean-up"),
  BACKUPS(Group.TIDY, Kind.CHANGE, "List backups, or discard them"),
  RENAME(Group.SHAPE, Kind.CHANGE, "Set a conversation's title"),
  FORK(Group.SHAPE, Kind.CHANGE, "Copy a conversation into a new one, in any harness"),
  NEW(Group.SHAPE, Kind.CHANGE, "Start a conversation"),
  RESET(Group.SHAPE, Kind.CHANGE, "Clear a conversation"),
  TERMINALS(Group.RUN, Kind.LOCAL, "Launch, watch and steer agents in tmux"),
  RUNS(Group.RUN, Kind.LOCAL, "Keep one OpenCode run for each branch"),
  SERVE(Group.RUN, Kind.LOCAL, "Serve all this to other programs and hosts"),
  DOCTOR(Group.SET_UP, Kind.REPORT, "See what is installed, and what stands in the way"),
  DOORS(Group.SET_UP, Kind.REPORT, "See which changes each harness allows"),
  SETUP(Group.SET_UP, Kind.LOCAL, "Install what Claude Code's archive and delete need"),
  COMPLETION(Group.SET_UP, Kind.LOCAL, "Print a completion script for bash or zsh");

  /** A part of the help. */
  enum Group {
    EVERYDAY("Everyday commands"),
    TIDY("Tidy up"),
    SHAPE("Start and change"),
    RUN("Run agents"),
    SET_UP("Set up");

    final String heading;

    Group(String heading) {
      this.heading = heading;
    }
  }

  enum Kind {
    /** Only reads, and prints text that may need a pager. */
    REPORT,
    /** Only reads. */
    READ,
    /** May change conversations, so its results must not be lost. */
    CHANGE,
    /** May change things too, and works on this host only. */
    LOCAL
  }

  final Group group;
  final Kind kind;
  final String summary;

  Subcommand(Group group, Kind kind, String summary) {
    this.group = group;
    this.kind = kind;
    this.summary = summary;
  }

  static Optional<Subcommand> named(String word) {
    return Stream.of(values()).filter(command -> command.word().equals(word)).findFirst();
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns what picocli is to parse the command's arguments into. */
  Object create(Cli cli) {
    return switch (this) {
      case LIST -> new ListCommand(cli);
      case SEARCH -> SearchCommand.of(cli);
      case SHOW -> new ShowCommand(cli);
      case RESUME -> new ResumeSessionCommand(cli);
      case EXPORT -> new ExportCommand(cli);
      case USAGE -> new UsageCommand(cli);
      case PRUNE -> new PruneCommand(cli);
      case TRASH -> new BatchCommand.Trash(cli);
      case RESTORE -> new RestoreCommand(cli);
      case ARCHIVE -> new BatchCommand.Archive(cli);
      case UNARCHIVE -> new BatchCommand.Unarchive(cli);
      case DELETE -> new BatchCommand.Delete(cli);
      case BACKUP -> new BackupCommand(cli);
      case BACKUPS -> new BackupsCommand(cli);
      case RENAME -> new RenameCommand(cli);
      case FORK -> new ForkCommand(cli);
      case NEW -> new StartCommand.New(cli);
      case RESET -> new StartCommand.Reset(cli);
      case TERMINALS -> new TerminalsCommand(cli);
      case RUNS -> new RunsCommand(cli);
      case SERVE -> new ServeCommand(cli);
      case DOCTOR -> new DoctorCommand(cli);
      case DOORS -> new DoorsCommand(cli);
      case SETUP -> new SetupCommand(cli);
      case COMPLETION -> new CompletionCommand(cli);
    };
  }
}
