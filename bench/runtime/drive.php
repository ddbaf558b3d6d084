<?php
// Runs the benchmark extensions in the current folder and prints the report: drive.php FILTER PHP_BINARY...
// Each group of rows gets a new process for each size, so no row inherits a heap that another has churned.
declare(strict_types=1);

require __DIR__ . '/report.php';

function fail(string $message): never
{
    fwrite(STDERR, "$message\n");
    exit(2);
}

/** Returns what the command printed. */
function run(string ...$command): string
{
    $process = proc_open($command, [1 => ['pipe', 'w'], 2 => ['file', 'errors.txt', 'w']], $pipes);
    $output = stream_get_contents($pipes[1]);
    if (proc_close($process) !== 0) {
        fail(implode(' ', $command) . " failed:\n$output" . file_get_contents('errors.txt'));
    }
    return $output;
}

function run_suite(int $number, string $php, string ...$options): string
{
    $settings = ['-n', '-d', 'memory_limit=-1', '-d', "extension=./zv_benchmark_$number.so"];
    return run($php, ...$settings, ...['-r', 'zv_benchmark(...$argv);', '--'], ...$options);
}

/** @return array<string, list<string>> "group size" => the names of its rows */
function families(string $php, string $filter): array
{
    $listing = run_suite(0, $php, '--benchmark_list_tests', "--benchmark_filter=$filter");
    preg_match_all('~^(([^/]+).*/(\d+))/iterations:\d+$~m', $listing, $matches, PREG_SET_ORDER);
    $families = [];
    foreach ($matches as [, $name, $group, $size]) {
        $families["$group $size"][] = $name;
    }
    return $families ?: fail("No row matches $filter");
}

[, $filter] = $argv;
$binaries = array_slice($argv, 2);
$labels = array_map(fn(string $php): string => 'PHP ' . run($php, '-n', '-r', 'echo PHP_VERSION;'), $binaries);
if (array_unique($labels) !== $labels) {
    $labels = array_map(fn(string $label, int $number): string => "$label#$number", $labels, array_keys($labels));
}

$rows = [];
foreach (families($binaries[0], $filter) as $family => $names) {
    fwrite(STDERR, "timing $family\n");
    foreach ($binaries as $number => $php) {
        $options = ['--benchmark_format=json', '--benchmark_filter=^(' . implode('|', $names) . ')/'];
        $output = run_suite($number, $php, ...$options, ...($number > 0 ? ['--two-engines'] : []));
        foreach (json_decode($output, true, flags: JSON_THROW_ON_ERROR)['benchmarks'] as $result) {
            $rows[strstr($result['name'], '/iterations:', true)][$labels[$number]] = $result;
        }
    }
}
print_report($rows);
