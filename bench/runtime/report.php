<?php
// Prints the runtime benchmark's tables from its rows: name => PHP's label => Google Benchmark's counters.
declare(strict_types=1);

const OTHER_ENGINES = ['boost', 'tsl'];

/** The run beside the PHP that zv gains least on. Costs from different processes are never divided. */
function closest_run(array $runs): array
{
    usort($runs, fn(array $left, array $right): int => gain($left) <=> gain($right));
    return $runs[0];
}

function gain(array $run): float
{
    return $run['zend'] / $run['zv'];
}

function geomean(array $ratios): float
{
    return exp(array_sum(array_map('log', $ratios)) / count($ratios));
}

function print_line(string $name, array $cells): void
{
    printf("%-34s%s\n", $name, implode(array_map(fn(string $cell): string => sprintf('%12s', $cell), $cells)));
}

function print_table(string $title, array $rows, int $decimals): void
{
    if (!$rows) {
        return;
    }
    $others = array_filter(OTHER_ENGINES, fn(string $name): bool => (bool) array_column(array_map('current', $rows), $name));
    echo "\n";
    print_line($title, ['zv', ...array_keys(current($rows)), ...$others, 'ratio']);
    foreach ($rows as $name => $runs) {
        $costs = [closest_run($runs)['zv'], ...array_column($runs, 'zend')];
        foreach ($others as $engine) {
            $costs[] = current($runs)[$engine] ?? null;
        }
        $cells = array_map(fn(?float $cost): string => $cost === null ? '' : number_format($cost, $decimals), $costs);
        print_line($name, [...$cells, sprintf('%.2fx', gain(closest_run($runs)))]);
    }
}

function print_raw_check(array $rows): void
{
    $ratios = [];
    foreach ($rows as $name => $runs) {
        $run = current($runs);
        if (isset($run['raw'])) {
            $ratios[$name] = $run['raw'] / $run['zv'];
        }
    }
    if ($ratios) {
        $slowest = array_search(max($ratios), $ratios, true);
        printf("\nraw zvals take %.2f of the handles' time over %d rows, at most %.2f (%s)\n",
            geomean($ratios), count($ratios), $ratios[$slowest], $slowest);
    }
}

function print_report(array $rows): void
{
    $sections = ['flood' => [], 'memory' => [], 'timed' => []];
    foreach ($rows as $name => $runs) {
        $group = strstr($name, '/', true);
        $sections[isset($sections[$group]) ? $group : 'timed'][$name] = $runs;
    }
    print_table('bytes (not in the mean)', $sections['memory'], 0);
    print_table('ns an insert (not in the mean)', $sections['flood'], 2);
    print_table('ns an operation', $sections['timed'], 2);
    print_raw_check($sections['timed']);

    $gains = array_map(fn(array $runs): float => gain(closest_run($runs)), $sections['timed']);
    if ($gains) {
        printf("\nrows: %d; the worst is %s\n", count($gains), array_search(min($gains), $gains, true));
        printf("geomean %.2fx, worst %.2fx\n", geomean($gains), min($gains));
    }
}
