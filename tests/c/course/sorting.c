#include <stdio.h>
#include <stdlib.h>

void swap(int *a, int *b) {
    int temp = *a;
    *a = *b;
    *b = temp;
}

void bubble_sort(int a[], int n) {
    int i, j, temp;
    for (i = 0; i < n - 1; i++)
        for (j = 0; j < n - i - 1; j++)
            if (a[j] > a[j + 1]) {
                temp = a[j];
                a[j] = a[j + 1];
                a[j + 1] = temp;
            }
}

void insertion_sort(int a[], int n) {
    for (int i = 1; i < n; i++) {
        int key = a[i];
        int j = i - 1;
        while (j >= 0 && a[j] > key) {
            a[j + 1] = a[j];
            j--;
        }
        a[j + 1] = key;
    }
}

int partition(int a[], int low, int high) {
    int pivot = a[high];
    int i = low - 1;
    for (int j = low; j < high; j++)
        if (a[j] < pivot) swap(&a[++i], &a[j]);
    swap(&a[i + 1], &a[high]);
    return i + 1;
}

void quick_sort(int a[], int low, int high) {
    if (low < high) {
        int p = partition(a, low, high);
        quick_sort(a, low, p - 1);
        quick_sort(a, p + 1, high);
    }
}

void merge(int a[], int left, int middle, int right) {
    int n1 = middle - left + 1, n2 = right - middle;
    int first[n1], second[n2];
    int i, j, k;
    for (i = 0; i < n1; i++) first[i] = a[left + i];
    for (j = 0; j < n2; j++) second[j] = a[middle + 1 + j];
    i = j = 0;
    k = left;
    while (i < n1 && j < n2) a[k++] = first[i] <= second[j] ? first[i++] : second[j++];
    while (i < n1) a[k++] = first[i++];
    while (j < n2) a[k++] = second[j++];
}

void merge_sort(int a[], int left, int right) {
    if (left >= right) return;
    int middle = left + (right - left) / 2;
    merge_sort(a, left, middle);
    merge_sort(a, middle + 1, right);
    merge(a, left, middle, right);
}

void counting_sort(int *a, int n) {
    int count[100] = {0};
    int k = 0;
    for (int i = 0; i < n; i++) count[a[i]]++;
    for (int value = 0; value < 100; value++)
        while (count[value]-- > 0) a[k++] = value;
}

int binary_search(const int *a, int n, int wanted) {
    int low = 0, high = n - 1;
    while (low <= high) {
        int middle = (low + high) / 2;
        if (a[middle] == wanted) return middle;
        else if (a[middle] < wanted) low = middle + 1;
        else high = middle - 1;
    }
    return -1;
}

void fill(int *a, int n) {
    for (int i = 0; i < n; i++) a[i] = rand() % 100;
}

void show(const int *a, size_t n) {
    for (size_t i = 0; i < n; i++) printf("%d ", a[i]);
    printf("\n");
}

int main(void) {
    int a[10];
    int n = sizeof a / sizeof a[0];
    fill(a, n), bubble_sort(a, n), show(a, n);
    fill(a, n), insertion_sort(a, n), show(a, n);
    fill(a, n), quick_sort(a, 0, n - 1), show(a, n);
    fill(a, n), merge_sort(a, 0, n - 1), show(a, n);
    fill(a, n), counting_sort(a, n), show(a, n);
    printf("%d\n", binary_search(a, n, a[3]));
    return 0;
}
