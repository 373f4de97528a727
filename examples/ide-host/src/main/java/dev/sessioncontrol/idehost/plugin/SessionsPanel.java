package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.AsyncSessionControl;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionWatch;
import java.awt.BorderLayout;
import java.awt.event.HierarchyEvent;
import java.util.Optional;
import javax.swing.JComponent;
import javax.swing.JList;
import javax.swing.JPanel;

/**
 * Joins the search, the list, the preview, the verbs and the backups. Lives on the event thread.
 */
final class SessionsPanel {
  private static final SessionQuery NEWEST =
      SessionQuery.builder().state(SessionQuery.State.ALL).limit(200).build();

  private final AsyncSessionControl async;
  private final StatusLine status = new StatusLine();
  private final PlanBar planBar = new PlanBar();
  private final Harnesses harnesses = new Harnesses();
  private final JList<SessionRow> list = new JList<>();
  private final Preview preview;
  private final Verbs verbs;
  private final LiveRows rows;
  private final SearchField search;
  private final BackupsView backups;

  SessionsPanel(AsyncSessionControl async) {
    Changes changes = new Changes(async, planBar, status, this::afterChange);
    this.async = async;
    this.preview =
        new Preview(async, "preview", "Select a conversation to read its last messages.");
    this.verbs = new Verbs(async, harnesses, changes, planBar, status);
    this.rows = new LiveRows(list, this::select, status::showProblems, this::searchAgain);
    this.search = new SearchField(async, rows::showHits, rows::showLive);
    this.backups = new BackupsView(async, harnesses, changes, planBar);
  }

  /** Returns the view at once. Rows and menus fill in as the library answers. */
  JComponent open() {
    Background.whenDone(
        async.call(control -> control.watch(NEWEST, rows)),
        this::pauseWhileHidden,
        status::showFailure);
    Background.whenDone(async.call(SessionControl::harnesses), harnesses::set, status::showFailure);

    list.setCellRenderer(new RowRenderer(rows::matchIn));
    Tabs tabs = new Tabs(planBar::dismiss);
    tabs.add(
        "Conversations",
        ListPage.of(search.view(), list, verbs.actions(), preview.view()),
        verbs.actions(),
        () -> {});
    tabs.add("Backups", backups.view(), backups.actions(), backups::reload);
    JPanel south = new JPanel(new BorderLayout());
    south.add(planBar.view(), BorderLayout.NORTH);
    south.add(status.view(), BorderLayout.SOUTH);
    JPanel panel = new JPanel(new BorderLayout());
    panel.add(tabs.view(), BorderLayout.CENTER);
    panel.add(south, BorderLayout.SOUTH);
    return panel;
  }

  /** A tool window that is closed then costs nothing, and catches up when it is opened again. */
  private void pauseWhileHidden(SessionWatch watch) {
    list.addHierarchyListener(
        event -> {
          if ((event.getChangeFlags() & HierarchyEvent.SHOWING_CHANGED) == 0) {
            return;
          }
          if (list.isShowing()) {
            watch.resume();
          } else {
            watch.pause();
          }
        });
  }

  private void select(Optional<SessionRow> row) {
    row.ifPresentOrElse(preview::show, preview::clear);
    verbs.setRow(row);
  }

  private void afterChange() {
    searchAgain();
    backups.reload();
  }

  /** A hit may be older than the rows that are watched, so no event tells of a change to it. */
  private void searchAgain() {
    search.refresh();
  }
}
