package dev.sessioncontrol.codex.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.BackupContents;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One thread of a backup, checked to be what its row says.
 *
 * @param rollouts at least one
 * @param name what gives the thread its title, if it had one
 */
record KeptThread(SessionRow row, List<KeptRollout> rollouts, Optional<String> name) {
  record KeptRollout(RolloutName name, Instant modified, RolloutHead head) {}

  private static final int LONGEST_NAME = 64 * 1024;

  /** Returns whether a part's name is that of a rollout of this thread, in its usual folder. */
  static boolean isRolloutOf(SessionRow row, String part) {
    return RolloutName.parse(part)
        .filter(name -> name.thread().equals(row.ref().id()))
        .filter(
            name -> ThreadParts.nameOf(name, part.endsWith(RolloutName.COMPRESSED)).equals(part))
        .isPresent();
  }

  static boolean isNoFile(String part) {
    return part.equals(ThreadParts.NAME) || part.startsWith(ThreadParts.SPARE);
  }

  static KeptThread read(SessionRow row, BackupContents backup) {
    List<KeptRollout> rollouts = new ArrayList<>();
    Optional<String> name = row.title();
    for (BackupContents.Part part : backup.parts(row.ref())) {
      try (InputStream content = part.open()) {
        if (isRolloutOf(row, part.name())) {
          rollouts.add(rollout(row, part, content));
        } else if (part.name().equals(ThreadParts.NAME)) {
          String whole = new String(content.readNBytes(LONGEST_NAME), UTF_8);
          name = ThreadNames.isTitleOf(row, whole) ? Optional.of(whole) : name;
        }
      } catch (IOException e) {
        throw Checks.failure(
            Reason.BAD_ARGUMENT, "The backup's " + Text.quoted(part.name()) + " is damaged.", e);
      }
    }
    Checks.require(
        !rollouts.isEmpty(),
        "The backup has no rollout of " + row.ref() + ". It can only be read.");
    return new KeptThread(row, rollouts, name);
  }

  /** Codex goes by the id inside a rollout, so one with another id would change that thread. */
  private static KeptRollout rollout(SessionRow row, BackupContents.Part part, InputStream content)
      throws IOException {
    RolloutHead head =
        RolloutHead.read(content, Path.of(part.name()), 0).orElse(RolloutHead.UNKNOWN);
    Checks.require(
        head.thread() == null || row.ref().id().equalsIgnoreCase(head.thread()),
        "The backup has been altered: %s is no rollout of %s."
            .formatted(Text.quoted(part.name()), row.ref().id()));
    return new KeptRollout(RolloutName.parse(part.name()).orElseThrow(), part.modifiedAt(), head);
  }

  String id() {
    return row.ref().id();
  }

  /** Returns whether the store has each rollout, in either folder and compressed or not. */
  boolean hasAllRolloutsIn(StoredThread stored) {
    return rollouts.stream().map(KeptRollout::name).allMatch(stored.names()::contains);
  }

  /** Returns whether no rollout has been touched since the backup, as an unarchive touches one. */
  boolean isUntouched(StoredThread stored) {
    return stored.rollouts().stream()
        .allMatch(
            now ->
                rollouts.stream()
                    .anyMatch(
                        was ->
                            was.name().equals(now.name())
                                && !now.modified().isAfter(was.modified())));
  }
}
