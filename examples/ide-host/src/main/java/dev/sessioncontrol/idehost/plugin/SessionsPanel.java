package dev.sessioncontrol.idehost.plugin;

import dev.sessioncontrol.AsyncSessionControl;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionWatch;
import java.awt.BorderLayout;
import java.awt.Dimension;
import java.awt.event.HierarchyEvent;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.util.Optional;
import javax.swing.BorderFactory;
import javax.swing.Box;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JPopupMenu;
import javax.swing.JSplitPane;
import javax.swing.JToolBar;
import javax.swing.ListSelectionModel;

/**
 * Lays out the search, the list, the preview and the verbs, and joins them. Lives on the event
 * thread.
 */
final class SessionsPanel {
  private static final SessionQuery NEWEST =
      SessionQuery.builder().state(SessionQuery.State.ALL).limit(200).build();

  private final AsyncSessionControl async;
  private final StatusLine status = new StatusLine();
  private final PlanBar planBar = new PlanBar();
  private final JList<SessionRow> list = new JList<>();
  private final Preview preview;
  private final Verbs verbs;
  private final LiveRows rows;
  private final SearchField search;

  SessionsPanel(AsyncSessionControl async) {
    this.async = async;
    this.preview = new Preview(async);
    this.verbs = new Verbs(async, planBar, status, this::searchAgain);
    this.rows = new LiveRows(list, this::select, status::showProblems, this::searchAgain);
    this.search = new SearchField(async, rows::showHits, rows::showLive);
  }

  /** Returns the view at once. Rows and menus fill in as the library answers. */
  JComponent open() {
    Background.whenDone(
        async.call(control -> control.watch(NEWEST, rows)),
        this::pauseWhileHidden,
        status::showFailure);
    Background.whenDone(
        async.call(SessionControl::harnesses), verbs::setHarnesses, status::showFailure);

    JPanel south = new JPanel(new BorderLayout());
    south.add(planBar.view(), BorderLayout.NORTH);
    south.add(status.view(), BorderLayout.SOUTH);
    JPanel west = new JPanel(new BorderLayout());
    west.add(search.view(), BorderLayout.NORTH);
    west.add(listView(), BorderLayout.CENTER);
    // A wrapped text would otherwise keep the divider from moving left.
    west.setMinimumSize(new Dimension());
    JSplitPane split = new JSplitPane(JSplitPane.HORIZONTAL_SPLIT, west, preview.view());
    split.setDividerLocation(380);
    JPanel panel = new JPanel(new BorderLayout());
    panel.add(toolBar(), BorderLayout.NORTH);
    panel.add(split, BorderLayout.CENTER);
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
    preview.show(row);
    verbs.setRow(row);
  }

  /** A hit may be older than the rows that are watched, so no event tells of a change to it. */
  private void searchAgain() {
    search.refresh();
  }

  private JComponent toolBar() {
    JToolBar bar = new JToolBar();
    bar.setFloatable(false);
    bar.setBorder(BorderFactory.createEmptyBorder(6, 12, 6, 8));
    bar.add(Looks.bold(Looks.label("Agent sessions")));
    bar.add(Box.createHorizontalGlue());
    verbs.actions().forEach(action -> bar.add(new JButton(action)));
    return bar;
  }

  private JComponent listView() {
    JPopupMenu menu = new JPopupMenu();
    verbs.actions().forEach(menu::add);
    list.setName("sessions");
    list.setCellRenderer(new RowRenderer(rows::matchIn));
    list.setSelectionMode(ListSelectionModel.SINGLE_SELECTION);
    // Rows then take the list's width, and a long title ends in an ellipsis.
    list.setFixedCellWidth(100);
    list.addMouseListener(
        new MouseAdapter() {
          @Override
          public void mousePressed(MouseEvent event) {
            mouseReleased(event);
          }

          /** The menu is about the row under the pointer, not one that was selected earlier. */
          @Override
          public void mouseReleased(MouseEvent event) {
            int index = list.locationToIndex(event.getPoint());
            if (event.isPopupTrigger()
                && index >= 0
                && list.getCellBounds(index, index).contains(event.getPoint())) {
              list.setSelectedIndex(index);
              menu.show(list, event.getX(), event.getY());
            }
          }
        });
    return Looks.scrolling(list);
  }
}
