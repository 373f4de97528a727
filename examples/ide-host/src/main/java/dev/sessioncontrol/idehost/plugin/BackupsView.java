package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.AsyncSessionControl;
import dev.sessioncontrol.Availability;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionVerb;
import java.awt.Color;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import javax.swing.Action;
import javax.swing.BorderFactory;
import javax.swing.JComponent;
import javax.swing.JList;
import javax.swing.JTextArea;
import org.jspecify.annotations.Nullable;

/** Lists the backups, newest first, shows what is in one, and restores or discards it. */
final class BackupsView {
  private record Shelf(List<SessionBackup> backups, List<Notice> unreadable) {}

  private final AsyncSessionControl async;
  private final Harnesses harnesses;
  private final PlanBar planBar;
  private final JList<SessionBackup> list = new JList<>();
  private final JTextArea summary = Looks.paragraph("kept");
  private final Preview preview;
  private final Command restore;
  private final Command discard;
  private Optional<SessionBackup> selected = Optional.empty();
  private boolean updating;
  private @Nullable Future<?> listing;

  BackupsView(AsyncSessionControl async, Harnesses harnesses, Changes changes, PlanBar planBar) {
    this.async = async;
    this.harnesses = harnesses;
    this.planBar = planBar;
    this.preview = new Preview(async, "backup", "Select a backup to read its first messages.");
    this.restore = new Command("Restore", () -> selected.ifPresent(changes::restore));
    this.discard =
        new Command(
            "Discard…",
            () ->
                selected.ifPresent(
                    backup -> planBar.askToDiscard(backup, () -> changes.discard(backup))));
    RowRenderer renderer = new RowRenderer(row -> Optional.empty());
    list.setCellRenderer(
        (owner, backup, index, chosen, focus) ->
            renderer.draw(owner, backup.row(), backup.createdAt(), chosen));
    list.addListSelectionListener(
        event -> {
          if (!updating && !event.getValueIsAdjusting()) {
            followSelection();
          }
        });
    summary.setBorder(BorderFactory.createEmptyBorder(0, 12, 6, 12));
    harnesses.whenKnown(this::enableActions);
    enableActions();
  }

  List<Action> actions() {
    return List.of(restore, discard);
  }

  JComponent view() {
    return ListPage.of(summary, list, actions(), preview.view());
  }

  /** No watch tells of backups, so they are listed when they are shown and after each change. */
  void reload() {
    CompletableFuture<Shelf> call = async.call(BackupsView::read);
    listing = call;
    Background.whenDone(
        call,
        shelf -> {
          if (call == listing) {
            show(shelf);
          }
        },
        failure -> {
          if (call == listing) {
            showBackups(List.of());
            say("The backups cannot be listed. " + failure.getMessage(), Looks.warning());
          }
        });
  }

  private static Shelf read(SessionControl control) {
    List<Notice> unreadable = new ArrayList<>();
    return new Shelf(control.backups(unreadable::add), unreadable);
  }

  private void show(Shelf shelf) {
    showBackups(shelf.backups);
    int count = shelf.backups.size();
    String text =
        switch (count) {
          case 0 -> "No backups. Trashing a conversation keeps one here.";
          case 1 -> "1 backup. It stays until you discard it.";
          default -> count + " backups. Each stays until you discard it.";
        };
    if (shelf.unreadable.isEmpty()) {
      say(text, Looks.muted());
    } else {
      List<String> why = shelf.unreadable.stream().map(Notice::message).toList();
      say(text + " " + Looks.problems(why), Looks.warning());
    }
  }

  private void showBackups(List<SessionBackup> backups) {
    updating = true;
    list.setListData(backups.toArray(SessionBackup[]::new));
    selected.ifPresent(backup -> list.setSelectedValue(backup, false));
    updating = false;
    followSelection();
  }

  private void followSelection() {
    Optional<SessionBackup> now = Optional.ofNullable(list.getSelectedValue());
    if (!now.equals(selected)) {
      selected = now;
      planBar.dismiss();
      now.ifPresentOrElse(preview::show, preview::clear);
      enableActions();
    }
  }

  private void enableActions() {
    Availability none = Availability.unavailable("No backup is selected.");
    restore.follow(
        selected
            .map(
                backup ->
                    harnesses.ask(backup.row(), info -> info.availability(SessionVerb.RESTORE)))
            .orElse(none));
    discard.follow(selected.isPresent() ? Availability.available() : none);
  }

  private void say(String text, Color color) {
    summary.setText(text);
    summary.setForeground(color);
  }
}
