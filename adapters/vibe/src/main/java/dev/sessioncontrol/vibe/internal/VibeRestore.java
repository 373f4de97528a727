package dev.sessioncontrol.vibe.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.backup.FileParts;
import dev.sessioncontrol.support.internal.backup.FileRestore;
import dev.sessioncontrol.support.internal.backup.PutBack;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Names a session's files for a backup, and puts them back. With them go the plugins that it has
 * pinned, without which Vibe does not resume it. A part's name is its path below the save folder.
 */
final class VibeRestore extends FileRestore<VibeHome> {
  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{64}");
  private static final String OF_A_PLUGIN = "plugins/(manifests|blobs)/[0-9a-f]{2}/" + DIGEST;

  VibeRestore(Change<VibeHome> change, BackupContents backup) {
    super(change, backup, new PutBack(change.home().saveDir(), backup, VibeRestore::isOwn));
  }

  static void collect(VibeHome home, StoredSession session, PartCollector parts) {
    Set<Path> plugins = new TreeSet<>();
    for (String pinned : digests(Json.write(session.generation().runtime().path("plugin_lock")))) {
      Path manifest = pluginFile(home, "manifests", pinned);
      plugins.addAll(List.of(manifest, pluginFile(home, "blobs", pinned)));
      digests(StoreFiles.readSettings(manifest))
          .forEach(file -> plugins.add(pluginFile(home, "blobs", file)));
    }
    plugins.forEach(file -> FileParts.add(parts, home.saveDir(), file));
    StoredSession.LAYOUT.addParts(home.saveDir(), session.folder(), name -> true, parts);
    session.children().forEach(child -> parts.child(child.row().ref()));
  }

  @Override
  protected Optional<Observation.Builder> look(SessionRow kept, Deadline deadline) {
    return VibeHarness.find(home, kept.ref().id()).map(StoredSession::observe);
  }

  private static List<String> digests(String json) {
    return DIGEST.matcher(json).results().map(MatchResult::group).toList();
  }

  private static Path pluginFile(VibeHome home, String kind, String digest) {
    return home.saveDir().resolve(Path.of("plugins", kind, digest.substring(0, 2), digest));
  }

  private static boolean isOwn(SessionRow row, String name) {
    String store = VibeHome.STORE + "/";
    return name.startsWith(store)
        ? StoredSession.LAYOUT.isPartOf(row, name.substring(store.length()))
        : name.matches(OF_A_PLUGIN);
  }
}
